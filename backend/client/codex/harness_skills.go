package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

const maxSkillName = 64

// skillDirs are where Codex looks for skills. Belay writes to the first.
func skillDirs(home, userHome string) []string {
	return []string{filepath.Join(home, "skills"), filepath.Join(userHome, ".agents", "skills")}
}

// skills links those that Codex can load, since it reports the others at every start.
func (p *porter) skills() (loadable []portable.Skill) {
	for _, skill := range p.Harness.Skills {
		if flaw := p.flawOf(skill); flaw != "" {
			p.Note(portable.Dropped, portable.Skills, skill.Name, "Codex cannot load it: %s", flaw)
		} else {
			loadable = append(loadable, skill)
		}
	}
	request := p.PortRequest
	request.Harness.Skills = loadable
	dirs := skillDirs(p.home, p.Login.Env.UserHome())
	porting.LinkSkills(&p.Port, request, dirs[0], dirs[1:]...)
	return loadable
}

func (p *porter) flawOf(skill portable.Skill) string {
	path := filepath.Join(skill.Dir, "SKILL.md")
	text, err := p.Disk.Read(path)
	fields, _ := frontmatter.Parse(text)
	switch {
	case err != nil:
		return err.Error()
	case fields.Text("description") == "":
		return path + " has no description in its front matter"
	case !startsWith(path, "---"):
		return path + " has a byte order mark or a blank line before its front matter"
	case utf8.RuneCountInString(cmp.Or(fields.Text("name"), skill.Name)) > maxSkillName:
		return "its name is longer than 64 characters"
	}
	return ""
}

// startsWith looks at the very bytes, where a Disk would hide a byte order mark.
func startsWith(path, prefix string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(prefix))
	_, err = file.ReadAt(start, 0)
	return err == nil && string(start) == prefix
}

// commands makes a skill of each, which only the user can call: Codex no longer has slash commands of the user's own.
func (p *porter) commands(skills []portable.Skill) {
	dirs := skillDirs(p.home, p.Login.Env.UserHome())
	taken := map[string]bool{}
	for _, skill := range slices.Concat(skills, (&porting.Reader{Disk: p.Disk}).Skills(dirs...)) {
		taken[fileName(skill.Name)] = true
	}
	for _, command := range p.Harness.Commands {
		name := keepOnly(command.Name, ":-", '-')
		note := func(kind portable.NoteKind, format string, args ...any) {
			p.Note(kind, portable.Commands, command.Name, format, args...)
		}
		switch {
		case taken[fileName(name)]:
			note(portable.Dropped, "Codex would call it $%s, and a skill has that name", name)
			continue
		case len(name) > maxSkillName:
			note(portable.Dropped, "its name is longer than the 64 characters that Codex allows")
			continue
		case porting.ShellInPrompt().MatchString(command.Prompt):
			note(portable.Remark, "Codex does not run !`commands` beforehand, so the model is asked to")
		}
		taken[fileName(name)] = true
		dir := filepath.Join(dirs[0], "belay-commands", fileName(name))
		p.Place(portable.Commands, managed.Piece{Kind: managed.File, Path: filepath.Join(dir, "SKILL.md"), Content: commandSkill(name, command)}, command.Name)
		p.Place(portable.Commands, managed.Piece{
			Kind: managed.File, Path: filepath.Join(dir, "agents", "openai.yaml"), Content: stampComment + "policy:\n  allow_implicit_invocation: false\n",
		}, command.Name)
	}
	if len(p.Harness.Commands) > 0 {
		p.Note(portable.Remark, portable.Commands, "", "Codex has them as skills: type $name in place of /name")
	}
}

// commandSkill explains the placeholders, which Codex does not fill in.
func commandSkill(name string, command portable.Command) string {
	body := command.Prompt
	if porting.ShellInPrompt().MatchString(body) {
		body = "Below, !`command` stands for that command's output: run it first.\n\n" + body
	}
	if slices.ContainsFunc([]string{"$ARGUMENTS", "$0", "$1"}, func(mark string) bool { return strings.Contains(body, mark) }) {
		body = "Below, $ARGUMENTS stands for what the user typed after $" + name + ", and a numbered placeholder for one of those words.\n\n" + body
	}
	description := strings.TrimSpace(cmp.Or(command.Description, "The /"+command.Name+" command") + " " + command.ArgumentHint)
	return frontmatter.Render(managed.Stamp, body, frontmatter.Field{Key: "name", Value: name}, frontmatter.Field{Key: "description", Value: description})
}
