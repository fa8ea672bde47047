package codex

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"belay/backend/client"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
)

// mcpServer is a table of mcp_servers.
type mcpServer struct {
	Command    string            `toml:"command,omitempty"`
	Args       []string          `toml:"args,omitempty"`
	Dir        string            `toml:"cwd,omitempty"`
	Env        map[string]string `toml:"env,omitempty"`
	EnvVars    []any             `toml:"env_vars,omitempty"` // Each is a name, or a table that has one.
	URL        string            `toml:"url,omitempty"`
	BearerVar  string            `toml:"bearer_token_env_var,omitempty"`
	Headers    map[string]string `toml:"http_headers,omitempty"`
	HeaderVars map[string]string `toml:"env_http_headers,omitempty"`
	// HeaderHelper is a command that prints headers.
	HeaderHelper string `toml:"http_headers_helper,omitempty"`

	Enabled       *bool                   `toml:"enabled,omitempty"`
	EnabledTools  *[]string               `toml:"enabled_tools,omitempty"`
	DisabledTools []string                `toml:"disabled_tools,omitempty"`
	Approval      string                  `toml:"default_tools_approval_mode,omitempty"`
	Tools         map[string]toolSettings `toml:"tools,omitempty"`
}

type toolSettings struct {
	Approval string `toml:"approval_mode"`
}

// defined is false for what Codex itself adds to a ported server, such as a tool that the user has approved.
func (s mcpServer) defined() bool { return s.Command != "" || s.URL != "" }

// A match is ${NAME} or ${NAME:-default}.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}`) })

// variableOf is the variable to which the whole of a value refers, if there is one.
func variableOf(value string) string {
	if match := reference().FindStringSubmatch(value); match != nil && match[0] == value && match[2] == "" {
		return match[1]
	}
	return ""
}

// servers returns the names of those that it has placed.
func (p *porter) servers() (placed []string) {
	taken := map[string]bool{}
	for _, server := range p.Harness.Servers {
		name := keepOnly(server.Name, ":@/.-", '_')
		var entry mcpServer
		var err error
		switch {
		case p.config.Servers[name].defined() || taken[name] || name == client.ToolServer:
			err = fmt.Errorf("a server named %q is there already, and is left as it is", name)
		case server.Transport == "stdio":
			entry, err = localServer(server)
		case server.Transport == "http":
			entry, err = p.remoteServer(server)
		default:
			err = fmt.Errorf("the %s transport is not one of Codex's", strings.ToUpper(server.Transport))
		}
		if err == nil {
			err = p.placeServer(name, server.Name, entry)
		}
		if err != nil {
			p.Note(portable.Dropped, portable.Servers, server.Name, "%v", err)
			continue
		}
		if name != server.Name {
			p.Note(portable.Remark, portable.Servers, server.Name, "Codex does not allow this name, so it is %s there", name)
		}
		taken[name], placed = true, append(placed, server.Name)
	}
	return placed
}

func (p *porter) placeServer(name, item string, entry mcpServer) error {
	tools := entry.restrict(item, p.Harness.Permissions)
	tables := []string{tomlTable(entry, "mcp_servers", name)}
	for tool, settings := range sorted(tools) {
		if _, chosen := p.config.Servers[name].Tools[tool]; !chosen {
			tables = append(tables, tomlTable(settings, "mcp_servers", name, "tools", tool))
		}
	}
	return p.placeTables(portable.Servers, "mcp-"+name, strings.Join(tables, ""), item)
}

// localServer passes variables on by name. Codex expands nothing, so any other use of one needs a shell.
func localServer(server portable.Server) (mcpServer, error) {
	entry := mcpServer{Command: server.Command, Args: server.Args, Dir: server.Dir, Env: map[string]string{}}
	words := append([]string{server.Command}, server.Args...)
	expanded := append([]string{server.Dir}, words...)
	var variables []string
	exports := ""
	for key, value := range sorted(server.Env) {
		switch {
		case variableOf(value) == key:
			variables = append(variables, key)
		case !reference().MatchString(value):
			entry.Env[key] = value
		case variableOf("${"+key+"}") != key:
			return entry, fmt.Errorf("its variable %q refers to another, and no shell can set that name", key)
		default:
			expanded, exports = append(expanded, value), exports+" "+key+"="+shellWord(value)
		}
	}
	if matches := reference().FindAllStringSubmatch(strings.Join(expanded, "\n"), -1); matches != nil {
		if runtime.GOOS == "windows" {
			return entry, fmt.Errorf("it uses %s, which Codex does not expand", matches[0][0])
		}
		for _, match := range matches {
			variables = append(variables, match[1])
		}
		entry.Command, entry.Args, entry.Dir = "/bin/sh", []string{"-c", startScript(server.Dir, words, exports)}, ""
	}
	slices.Sort(variables)
	for _, name := range slices.Compact(variables) {
		entry.EnvVars = append(entry.EnvVars, name)
	}
	return entry, nil
}

// startScript expands every word before it sets a variable, as the source would.
func startScript(dir string, words []string, exports string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	script := "set -- " + strings.Join(quoted, " ")
	if dir != "" {
		script += " && cd -- " + shellWord(dir)
	}
	if exports != "" {
		script += " && export" + exports
	}
	return script + ` && exec "$@"`
}

// shellWord quotes a value so that a shell expands its references, and nothing else.
func shellWord(value string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace
	matches, word := reference().FindAllStringSubmatch(value, -1), ""
	for _, match := range matches {
		before, after, _ := strings.Cut(value, match[0])
		word, value = word+escape(before)+"${"+match[1], after
		if match[2] != "" {
			word += `:-"` + escape(match[2]) + `"`
		}
		word += "}"
	}
	return `"` + word + escape(value) + `"`
}

func (p *porter) remoteServer(server portable.Server) (mcpServer, error) {
	entry := mcpServer{URL: server.URL, Headers: map[string]string{}, HeaderVars: map[string]string{}}
	if used := reference().FindString(server.URL); used != "" {
		return entry, errors.New("its URL uses " + used + ", which Codex does not expand; add it with `codex mcp add`")
	}
	for header, value := range sorted(server.Headers) {
		scheme, token, _ := strings.Cut(value, " ")
		switch {
		case strings.EqualFold(header+" "+scheme, "Authorization Bearer") && variableOf(token) != "":
			entry.BearerVar = variableOf(token)
		case variableOf(value) != "":
			entry.HeaderVars[header] = variableOf(value)
		case reference().MatchString(value):
			entry.HeaderVars[header] = strings.ToUpper(keepOnly("MCP_"+server.Name+"_"+header, "", '_'))
			p.Note(portable.Remark, portable.Servers, server.Name, "Codex takes the whole %s header from one variable: export %s=%s",
				header, entry.HeaderVars[header], shellWord(value))
		default:
			entry.Headers[header] = value
		}
	}
	return entry, nil
}

func readServers(reader *porting.Reader, config harnessConfig) (servers []portable.Server, permissions []portable.Permission) {
	for name, entry := range sorted(config.Servers) {
		switch {
		case !entry.defined():
		case isOff(entry.Enabled):
			reader.Note(portable.Remark, portable.Servers, name, turnedOff)
		case entry.EnabledTools != nil:
			reader.Note(portable.Dropped, portable.Servers, name, "its enabled_tools cannot travel, and it would have every tool without them")
		case entry.HeaderHelper != "":
			reader.Note(portable.Dropped, portable.Servers, name, "its http_headers_helper cannot travel")
		default:
			servers, permissions = append(servers, entry.neutral(name)), append(permissions, entry.permissions(name)...)
		}
	}
	return servers, permissions
}

func (s mcpServer) neutral(name string) portable.Server {
	if s.Command == "" {
		headers := map[string]string{}
		maps.Copy(headers, s.Headers)
		for header, variable := range s.HeaderVars {
			headers[header] = "${" + variable + "}"
		}
		if s.BearerVar != "" {
			headers["Authorization"] = "Bearer ${" + s.BearerVar + "}"
		}
		return portable.Server{Name: name, Transport: "http", URL: s.URL, Headers: headers}
	}
	env := map[string]string{}
	for _, variable := range s.EnvVars {
		if detailed, ok := variable.(table); ok {
			variable = detailed["name"]
		}
		env[fmt.Sprint(variable)] = fmt.Sprintf("${%v}", variable)
	}
	maps.Copy(env, s.Env)
	return portable.Server{Name: name, Transport: "stdio", Command: s.Command, Args: s.Args, Dir: s.Dir, Env: env}
}
