package gemini

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/client/portable"
	"belay/backend/managed"
)

// bareVariable is a reference to Gemini CLI, and plain text in a harness.
var bareVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\w+)`) })

// blockedVariables cannot be set for a server.
const blockedVariables = `NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH PYTHONSTARTUP
	RUBYOPT RUBYLIB PERL5OPT PERL5LIB PERL5DB LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES
	DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH DYLD_FALLBACK_FRAMEWORK_PATH BASH_ENV
	ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING`

// servers keeps each ${NAME}. Gemini CLI fills those in as it reads its settings, before it hides secrets from a server.
func (p *port) servers() {
	type entry struct {
		Type    string            `json:"type,omitempty"`
		Command string            `json:"command,omitempty"`
		Args    []string          `json:"args,omitempty"`
		Dir     string            `json:"cwd,omitempty"`
		Env     map[string]string `json:"env,omitempty"`
		URL     string            `json:"url,omitempty"`
		Headers map[string]string `json:"headers,omitempty"`
	}
	for _, server := range p.request.Harness.Servers {
		if obstacle := p.serverObstacle(server); obstacle != "" {
			p.Note(portable.Dropped, portable.Servers, server.Name, "%s", obstacle)
			continue
		}
		value := entry{
			Command: keepDollars(server.Command), Dir: keepDollars(server.Dir), URL: keepDollars(server.URL),
			Env: keepDollarsTwice(server.Env), Headers: keepDollarsTwice(server.Headers),
		}
		if server.URL != "" {
			value.Type = server.Transport
		}
		for _, arg := range server.Args {
			value.Args = append(value.Args, keepDollars(arg))
		}
		p.placeSetting(portable.Servers, managed.JSONMember, []string{"mcpServers", server.Name}, value, server.Name)
	}
}

func (p *port) serverObstacle(server portable.Server) string {
	if _, taken := p.settings.Get("mcpServers").Map()[server.Name]; taken {
		return "Gemini CLI has a server of this name already, which is left as it is"
	}
	if barsServer(p.settings, server.Name) {
		return "mcp.allowed or mcp.excluded in Gemini CLI's settings keeps it from starting"
	}
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		if slices.Contains(strings.Fields(blockedVariables), strings.ToUpper(name)) {
			return "Gemini CLI refuses to set " + name + " for a server; set it in a script that starts the server"
		}
	}
	return ""
}

// keepDollars keeps $word as text. Settings have no escape, so the dollar sign is the default of a variable that is never set.
func keepDollars(text string) string { return bareVariable().ReplaceAllString(text, `$${-:-$$}$1`) }

// keepDollarsTwice is for variables and headers, which are expanded once more as a server starts. There a backslash escapes.
func keepDollarsTwice(values map[string]string) map[string]string {
	kept := map[string]string{}
	for name, value := range values {
		kept[name] = keepDollars(bareVariable().ReplaceAllString(value, `\$0`))
	}
	return kept
}
