package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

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
	request  portable.PortRequest
	settings gjson.Result
}

// Port implements portable.Destination.
func (Client) Port(request portable.PortRequest) portable.Port {
	p := port{request: request}
	var err error
	if p.settings, err = readObject(request.Disk, p.path("settings.json")); err != nil {
		p.Note(portable.Failed, portable.Hooks, "", "%v", err)
		p.Note(portable.Failed, portable.Servers, "", "%v", err)
	} else {
		p.hooks()
		p.servers()
	}
	geminimd.PlaceRules(&p.Port, request.Harness, p.path())
	p.skills()
	p.subagents()
	p.commands()
	p.permissions()
	return p.Port
}

// refuses drops an item of a component that is turned off.
func (p *port) refuses(component portable.Component, item string) bool {
	reason := switchedOff(p.settings, component)
	if reason != "" {
		p.Note(portable.Dropped, component, item, "%s", reason)
	}
	return reason != ""
}

func (p *port) path(names ...string) string { return configPath(p.request.Login, names...) }

func (p *port) placeSetting(component portable.Component, kind managed.Kind, key []string, value any, items ...string) {
	p.Place(component, managed.Piece{Kind: kind, Path: p.path("settings.json"), Key: key, Content: porting.JSON(value)}, items...)
}

// slug is a name in the characters that Gemini CLI takes for a subagent's.
func slug(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
}
