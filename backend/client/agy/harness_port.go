package agy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/geminimd"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// Holds implements portable.Destination.
func (Client) Holds() []portable.Component { return portable.Components() }

// port gathers the pieces for one home.
type port struct {
	portable.Port
	request portable.PortRequest
}

// Port implements portable.Destination. Its formats are those that others have published, and none has been tried.
func (Client) Port(request portable.PortRequest) portable.Port {
	p := port{request: request}
	p.rules()
	p.hooks()
	porting.LinkSkills(&p.Port, request, p.path("config", "skills"))
	p.subagents()
	p.commands()
	p.servers()
	p.permissions()
	for _, component := range (Client{}).Holds() {
		if slices.ContainsFunc(p.Placements, func(each portable.Placement) bool { return each.Component == component }) {
			p.Note(portable.Remark, component, "", "unverified: the format is from public documents, and Belay has never run agy")
		}
	}
	return p.Port
}

// rules go in the file that agy shares with Gemini CLI, unless that is the source, which is never written to.
func (p *port) rules() {
	harness := p.request.Harness
	if harness.Source != "gemini" {
		geminimd.PlaceRules(&p.Port, harness, p.path())
		return
	}
	reader := porting.Reader{Disk: p.request.Disk, Home: p.request.Login.Env.UserHome()}
	path := p.path(geminimd.Name)
	shared := reader.Inline(portable.Rules, path)
	check := func(component portable.Component, text string) {
		if !strings.Contains(shared, text) {
			p.Note(portable.Dropped, component, string(component), "not all of it is in %s, which is Gemini CLI's and is not written to", path)
		} else if text != "" {
			p.Note(portable.Remark, component, string(component), "agy reads %s itself", path)
		}
	}
	check(portable.Rules, harness.Rules)
	check(portable.Identity, harness.Identity)
}

// hooks are one named set. Those about a tool are in groups, and the others in a plain list.
func (p *port) hooks() {
	type entry struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Seconds int    `json:"timeout,omitempty"`
	}
	type group struct {
		Matcher string  `json:"matcher"`
		Hooks   []entry `json:"hooks"`
	}
	set := map[string][]any{}
	var items []string
	for _, original := range p.request.Harness.Hooks {
		hook, err := Client{}.HookDialect().Carry(p.request, original)
		if err != nil {
			p.Note(portable.Dropped, portable.Hooks, original.Label(), "%v", err)
			continue
		}
		handler := entry{"command", hook.Command, hook.Timeout}
		if items = append(items, original.Label()); portable.IsToolEvent(original.Event) {
			set[hook.Event] = append(set[hook.Event], group{cmp.Or(hook.Matcher, ".*"), []entry{handler}})
		} else {
			set[hook.Event] = append(set[hook.Event], handler)
		}
	}
	if len(items) > 0 {
		piece := managed.Piece{Kind: managed.JSONMember, Path: p.path("config", "hooks.json"), Key: []string{"belay-harness"}, Content: porting.JSON(set)}
		p.Place(portable.Hooks, piece, items...)
	}
}

func (p *port) subagents() {
	for _, subagent := range p.request.Harness.Subagents {
		tools, goes := porting.SubagentTools(&p.Port, Client{}.HookDialect(), subagent)
		if !goes {
			continue
		}
		model, _ := porting.OwnersRung(p.request.Ladder, subagent.Model)
		if model == "" && subagent.Model != "" {
			p.Note(portable.Remark, portable.Subagents, subagent.Name,
				"no model of agy's is known for %s, so it inherits one; map it under agents.modelLadder in policy.json", subagent.Model)
		}
		text := frontmatter.Render(managed.Stamp, subagent.Prompt,
			frontmatter.Field{Key: "name", Value: subagent.Name},
			frontmatter.Field{Key: "description", Value: cmp.Or(subagent.Description, subagent.Name)},
			frontmatter.Field{Key: "model", Value: model},
			frontmatter.Field{Key: "tools", Value: tools})
		p.PlaceFile(portable.Subagents, p.path("config", "agents", subagent.Name+".md"), text, subagent.Name)
	}
}

func (p *port) commands() {
	for _, command := range p.request.Harness.Commands {
		p.PlaceFile(portable.Commands, p.path("config", "commands", strings.ReplaceAll(command.Name, ":", "/")+".md"),
			frontmatter.Render(managed.Stamp, command.Prompt, frontmatter.Field{Key: "description", Value: command.Description}), command.Name)
	}
}

func (p *port) path(names ...string) string {
	return filepath.Join(p.request.Login.Env.UserHome(), ".gemini", filepath.Join(names...))
}
