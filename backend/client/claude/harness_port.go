package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client/internal/frontmatter"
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

// Port implements portable.Destination.
func (Client) Port(request portable.PortRequest) portable.Port {
	p := port{request: request}
	p.agreement(portable.Rules, request.Harness.Rules)
	p.agreement(portable.Identity, request.Harness.Identity)
	p.hooks()
	p.skills()
	p.subagents()
	p.commands()
	p.servers()
	for _, each := range request.Harness.Permissions { // They have Claude Code's spelling already.
		p.placeSetting(portable.Permissions, each.Decision+" "+each.Rule, each.Rule, "permissions", each.Decision)
	}
	return p.Port
}

// agreement writes a file beside CLAUDE.md, and one line in it that imports the file.
func (p *port) agreement(component portable.Component, text string) {
	if text == "" {
		return
	}
	name, home := string(component), p.request.Login.Env.UserHome()
	own := porting.Reader{Disk: p.request.Disk, Home: home}
	if strings.Contains("\n"+own.Inline(component, p.path("CLAUDE.md"))+"\n", "\n"+text+"\n") {
		p.Note(portable.Remark, component, name, "%s has this text already", p.path("CLAUDE.md"))
		return
	}
	// The import starts from ~ where it can, since CLAUDE.md may be a link into a dotfiles repository.
	file := p.path("belay-" + name + ".md")
	target := file
	if inHome, err := filepath.Rel(home, file); err == nil && filepath.IsLocal(inHome) {
		target = "~/" + inHome
	}
	line := "@" + strings.ReplaceAll(filepath.ToSlash(target), " ", `\ `) + "\n"
	p.PlaceFile(component, file, "<!-- "+managed.Stamp+" -->\n\n"+text+"\n", name)
	p.Place(component, managed.Piece{Kind: managed.TextRegion, Path: p.path("CLAUDE.md"), Key: []string{name}, Content: line}, name)
}

// skills are linked as they are, so one with text that Claude Code alone would run cannot go.
func (p *port) skills() {
	request := p.request
	request.Harness.Skills = slices.DeleteFunc(slices.Clone(request.Harness.Skills), func(skill portable.Skill) bool {
		text, _ := request.Disk.Read(filepath.Join(skill.Dir, "SKILL.md"))
		_, err := request.Disk.Stat(p.path("skills", skill.Name))
		runs := err != nil && porting.ShellInPrompt().MatchString(text)
		if runs {
			p.Note(portable.Dropped, portable.Skills, skill.Name, "Claude Code would run the !`command` in its SKILL.md, which is only text at the source; link it yourself if you want that")
		}
		return runs
	})
	porting.LinkSkills(&p.Port, request, p.path("skills"))
}

func (p *port) commands() {
	for _, command := range p.request.Harness.Commands {
		path := p.path("commands", strings.ReplaceAll(command.Name, ":", "/")+".md")
		p.PlaceFile(portable.Commands, path, frontmatter.Render(managed.Stamp, command.Prompt,
			frontmatter.Field{Key: "description", Value: command.Description},
			frontmatter.Field{Key: "argument-hint", Value: command.ArgumentHint}), command.Name)
	}
}

func (p *port) path(names ...string) string {
	return filepath.Join(configDir(p.request.Login), filepath.Join(names...))
}

func (p *port) placeSetting(component portable.Component, item string, value any, key ...string) {
	p.Place(component, managed.Piece{Kind: managed.JSONItem, Path: p.path("settings.json"), Key: key, Content: porting.JSON(value)}, item)
}
