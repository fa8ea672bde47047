package agy

import (
	"maps"
	"slices"
	"strings"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// servers writes no reference, since agy passes ${NAME} on as it is. A variable that refers to itself is left to be inherited.
func (p *port) servers() {
	type entry struct {
		Command string            `json:"command,omitempty"`
		Args    []string          `json:"args,omitempty"`
		Dir     string            `json:"cwd,omitempty"`
		Env     map[string]string `json:"env,omitempty"`
		URL     string            `json:"serverUrl,omitempty"`
		Headers map[string]string `json:"headers,omitempty"`
	}
	for _, server := range p.request.Harness.Servers {
		env := maps.Clone(server.Env)
		var inherited []string
		for _, name := range slices.Sorted(maps.Keys(env)) {
			if env[name] == "${"+name+"}" {
				delete(env, name)
				inherited = append(inherited, name)
			}
		}
		content := porting.JSON(entry{server.Command, server.Args, server.Dir, env, server.URL, server.Headers})
		if _, reference, found := strings.Cut(content, "${"); found {
			name, _, _ := strings.Cut(reference, "}")
			p.Note(portable.Dropped, portable.Servers, server.Name, "agy does not fill in ${%s}; add this server to agy yourself", name)
			continue
		}
		if len(inherited) > 0 {
			p.Note(portable.Remark, portable.Servers, server.Name, "export %s before you start agy", strings.Join(inherited, " and "))
		}
		piece := managed.Piece{Kind: managed.JSONMember, Path: p.path("config", "mcp_config.json"), Key: []string{"mcpServers", server.Name}, Content: content}
		p.Place(portable.Servers, piece, server.Name)
	}
}
