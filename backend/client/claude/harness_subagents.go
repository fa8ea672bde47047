package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

func readingTools() []string { return []string{"Read", "Glob", "Grep", "WebFetch", "WebSearch"} }
func writingTools() []string {
	return []string{"Write", "Edit", "MultiEdit", "NotebookEdit", "Bash", "PowerShell"}
}

// writes reports whether a tool, such as "Bash(git add:*)", can change files.
func writes(tool string) bool {
	name, _, _ := strings.Cut(tool, "(")
	return slices.Contains(writingTools(), name)
}

func (c *capture) subagents() (agents []portable.Subagent) {
	for _, file := range c.Documents(portable.Subagents, filepath.Join(c.dir, "agents"), ".md") {
		fields, body := frontmatter.Parse(file.Text)
		agent := portable.Subagent{
			Name:        cmp.Or(fields.Text("name"), file.Name[strings.LastIndex(file.Name, ":")+1:]),
			Description: fields.Text("description"), Prompt: body, Effort: fields.Text("effort"),
		}
		if model := fields.Text("model"); !strings.EqualFold(model, "inherit") {
			agent.Model = model
		}
		tools, limited := subagentTools(fields)
		agent.Tools, agent.ReadOnly = tools, fields.Text("permissionmode") == "plan" || limited && !slices.ContainsFunc(tools, writes)
		switch {
		case agent.Description == "":
			c.Note(portable.Remark, portable.Subagents, agent.Name, "%s has no description, so it is no subagent", file.Path)
		case limited && len(tools) == 0:
			c.Note(portable.Dropped, portable.Subagents, agent.Name, "it may use no tool, which no other client can say")
		case strings.TrimSpace(fields["hooks"]) != "":
			c.Note(portable.Dropped, portable.Subagents, agent.Name, "it has hooks of its own, which no other client would run")
		default:
			agents = append(agents, agent)
		}
	}
	return agents
}

// subagentTools turns disallowedTools, which the other clients lack, into a list of what is left.
func subagentTools(fields frontmatter.Fields) (tools []string, limited bool) {
	tools, disallowed := fields.List("tools"), fields.List("disallowedtools")
	if slices.Contains(tools, "*") || len(tools) == 0 && fields.Text("tools") != "[]" {
		if len(disallowed) == 0 {
			return nil, false
		}
		tools = append(readingTools(), "Write", "Edit", "Bash")
	}
	return slices.DeleteFunc(tools, func(tool string) bool {
		return slices.ContainsFunc(disallowed, func(rule string) bool { return rule == tool || strings.HasPrefix(rule, tool+"(") })
	}), true
}

func (p *port) subagents() {
	for _, agent := range p.request.Harness.Subagents {
		tools := slices.Clone(agent.Tools)
		if agent.ReadOnly && len(tools) == 0 {
			tools = readingTools()
		} else if agent.ReadOnly {
			tools = slices.DeleteFunc(tools, writes)
		}
		if agent.ReadOnly && len(tools) == 0 {
			p.Note(portable.Dropped, portable.Subagents, agent.Name, "it is read-only, and in Claude Code all its tools can write")
			continue
		}
		model, effort := p.model(agent)
		p.PlaceFile(portable.Subagents, p.path("agents", agent.Name+".md"), frontmatter.Render(managed.Stamp, agent.Prompt,
			frontmatter.Field{Key: "name", Value: agent.Name},
			frontmatter.Field{Key: "description", Value: cmp.Or(agent.Description, agent.Name)},
			frontmatter.Field{Key: "tools", Value: strings.Join(tools, ", ")},
			frontmatter.Field{Key: "model", Value: model},
			frontmatter.Field{Key: "effort", Value: effort}), agent.Name)
	}
}

// model needs no ladder of its own, since the tiers are Claude Code's names.
func (p *port) model(agent portable.Subagent) (model, effort string) {
	model, effort = agent.Model, agent.Effort
	if to, owners := porting.OwnersRung(p.request.Ladder, model); to != "" {
		model, effort = to, cmp.Or(owners, effort)
	} else if model != "" && porting.Tier(model) == "" {
		p.Note(portable.Remark, portable.Subagents, agent.Name, "the model %s is on no ladder, and is passed on as it is", model)
	}
	if effort == "minimal" || effort == "none" {
		effort = "low"
	}
	return model, effort
}
