package gemini

import (
	"path/filepath"
	"slices"

	"belay/backend/client"
	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
)

// sharedSkills is read by other clients too.
func sharedSkills(login client.Login) string { return filepath.Join(home(login), ".agents", "skills") }

// skills links only those that Gemini CLI would load, and leaves out a name that it has: it warns of that at each start.
func (p *port) skills() {
	own, shared := p.path("skills"), sharedSkills(p.request.Login)
	reader := porting.Reader{Disk: p.request.Disk}
	holders := map[string]portable.Skill{}
	for _, skill := range append(reader.Skills(own), reader.Skills(shared)...) {
		holders[skillName(p.request.Disk, skill)] = skill
	}
	request := p.request
	request.Harness.Skills = slices.DeleteFunc(slices.Clone(request.Harness.Skills), func(skill portable.Skill) bool {
		name := skillName(p.request.Disk, skill)
		switch holder, taken := holders[name]; {
		case p.refuses(portable.Skills, skill.Name):
		case name == "":
			p.Note(portable.Dropped, portable.Skills, skill.Name, "Gemini CLI needs a name and a description at the top of its SKILL.md")
		case taken && holder.Name != skill.Name:
			p.Note(portable.Dropped, portable.Skills, skill.Name, "%s has the name %s already", holder.Dir, name)
		default:
			holders[name] = skill
			return false
		}
		return true
	})
	porting.LinkSkills(&p.Port, request, own, shared)
}

// skillName is empty for a skill that Gemini CLI passes over.
func skillName(disk portable.Disk, skill portable.Skill) string {
	text, _ := disk.Read(filepath.Join(skill.Dir, "SKILL.md"))
	fields, _ := frontmatter.Parse(text)
	if _, described := fields["description"]; !described {
		return ""
	}
	return fields.Text("name")
}
