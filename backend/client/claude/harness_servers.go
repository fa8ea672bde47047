package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// servers reads only mcpServers of the state file, which also holds the account.
func (c *capture) servers(statePath string, settings gjson.Result) (servers []portable.Server) {
	lists := func(key, name string) bool {
		return slices.ContainsFunc(settings.Get(key).Array(), func(each gjson.Result) bool { return each.Str == name })
	}
	entries := c.serverEntries(filepath.Join(c.dir, ".mcp.json"))
	// To Claude Code this one is a project's file, whose servers wait for approval.
	for name, entry := range c.serverEntries(filepath.Join(c.Home, ".mcp.json")) {
		if settings.Get("enableAllProjectMcpServers").Bool() || lists("enabledMcpjsonServers", name) {
			entries[name] = entry
		}
	}
	maps.DeleteFunc(entries, func(name string, _ gjson.Result) bool { return lists("disabledMcpjsonServers", name) })
	maps.Copy(entries, c.serverEntries(statePath))

	for _, name := range slices.Sorted(maps.Keys(entries)) {
		server, obstacle := neutralServer(name, entries[name])
		switch {
		case obstacle != "":
			c.Note(portable.Dropped, portable.Servers, name, "%s", obstacle)
		case porting.RunsBelay(server.Command + " " + strings.Join(server.Args, " ")):
		default:
			servers = append(servers, server)
			if entries[name].Get("oauth").Exists() {
				c.Note(portable.Remark, portable.Servers, name, "its OAuth settings stay behind; sign in to it in each client")
			}
		}
	}
	return servers
}

func (c *capture) serverEntries(path string) map[string]gjson.Result {
	entries := c.object(path, portable.Servers).Get("mcpServers")
	if entries.Type != gjson.Null && !entries.IsObject() {
		c.Note(portable.Failed, portable.Servers, "", "mcpServers in %s must be an object; correct it and try again", path)
	}
	return entries.Map()
}

func neutralServer(name string, entry gjson.Result) (server portable.Server, obstacle string) {
	server = portable.Server{Name: name, Transport: entry.Get("type").Str}
	if server.Transport == "streamable-http" || server.Transport == "" && !entry.Get("command").Exists() {
		server.Transport = "http"
	}
	switch server.Transport = cmp.Or(server.Transport, "stdio"); server.Transport {
	case "stdio":
		server.Command, server.Env = entry.Get("command").Str, textMap(entry.Get("env"))
		for _, arg := range entry.Get("args").Array() {
			server.Args = append(server.Args, arg.String())
		}
	case "http", "sse":
		server.URL, server.Headers = entry.Get("url").Str, textMap(entry.Get("headers"))
	default:
		return server, "only Claude Code has the transport " + server.Transport
	}
	switch {
	case server.Command == "" && server.URL == "":
		return server, "it has no command and no URL"
	case entry.Get("headersHelper").Str != "":
		return server, "only Claude Code gets a server's headers from a headersHelper"
	}
	return server, ""
}

func textMap(object gjson.Result) map[string]string {
	texts := map[string]string{}
	for key, value := range object.Map() {
		texts[key] = value.String()
	}
	if len(texts) == 0 {
		return nil
	}
	return texts
}

func (p *port) servers() {
	type entry struct {
		Type    string            `json:"type"`
		Command string            `json:"command,omitempty"`
		Args    []string          `json:"args,omitempty"`
		Env     map[string]string `json:"env,omitempty"`
		URL     string            `json:"url,omitempty"`
		Headers map[string]string `json:"headers,omitempty"`
	}
	for _, server := range p.request.Harness.Servers {
		if server.Dir != "" {
			p.Note(portable.Dropped, portable.Servers, server.Name, "Claude Code cannot start a server in a folder of its own")
			continue
		}
		value := entry{server.Transport, server.Command, server.Args, server.Env, server.URL, server.Headers}
		p.Place(portable.Servers, managed.Piece{
			Kind: managed.JSONMember, Path: stateFile(p.request.Login), Key: []string{"mcpServers", server.Name}, Content: porting.JSON(value), BesideSignIn: true,
		}, server.Name)
	}
}
