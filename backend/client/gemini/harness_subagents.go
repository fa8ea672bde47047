package gemini

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// placeholder in a subagent's prompt is taken for one of its inputs, and fails the run if there is no such input.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\{\w+\})`) })

func (p *port) subagents() {
	taken := strings.Fields("codebase_investigator cli_help generalist browser_agent")
	reader := porting.Reader{Disk: p.request.Disk}
	for _, file := range subagentFiles(&reader, p.path("agents")) {
		fields, _ := frontmatter.Parse(file.Text)
		taken = append(taken, fields.Text("name"))
	}
	for _, subagent := range p.request.Harness.Subagents {
		name := strings.Trim(slug(subagent.Name), "_")
		if p.refuses(portable.Subagents, subagent.Name) {
			continue
		} else if slices.Contains(taken, name) || name == "" {
			p.Note(portable.Dropped, portable.Subagents, subagent.Name, "the name %q is not free in Gemini CLI", name)
			continue
		}
		tools, goes := porting.SubagentTools(&p.Port, Client{}.HookDialect(), subagent)
		if !goes {
			continue
		}
		if taken = append(taken, name); name != subagent.Name {
			p.Note(portable.Remark, portable.Subagents, subagent.Name, "in Gemini CLI it is named %s", name)
		}
		text := frontmatter.Render(managed.Stamp, placeholder().ReplaceAllString(subagent.Prompt, `$$\$1`),
			frontmatter.Field{Key: "name", Value: name},
			frontmatter.Field{Key: "description", Value: cmp.Or(subagent.Description, subagent.Name)},
			frontmatter.Field{Key: "model", Value: p.model(subagent)},
			frontmatter.Field{Key: "tools", Value: tools})
		p.PlaceFile(portable.Subagents, p.path("agents", name+".md"), text, subagent.Name)
	}
}

// model gives a tier one of Gemini CLI's aliases, which follow its newest models.
func (p *port) model(subagent portable.Subagent) string {
	if to, _ := porting.OwnersRung(p.request.Ladder, subagent.Model); to != "" {
		return to
	}
	alias := map[string]string{"fable": "pro", "opus": "pro", "sonnet": "flash", "haiku": "flash-lite"}[porting.Tier(subagent.Model)]
	if alias == "" && subagent.Model != "" {
		p.Note(portable.Remark, portable.Subagents, subagent.Name,
			"the model %s is not on the ladder, so it is passed as it is; map it under agents.modelLadder in policy.json", subagent.Model)
	}
	return cmp.Or(alias, subagent.Model)
}

// subagentFiles leaves out what Gemini CLI does: subfolders, and names that start with an underscore.
func subagentFiles(reader *porting.Reader, dir string) []porting.Document {
	return slices.DeleteFunc(reader.Documents(portable.Subagents, dir, ".md"), func(file porting.Document) bool {
		return strings.HasPrefix(file.Name, "_") || strings.Contains(file.Name, ":")
	})
}
