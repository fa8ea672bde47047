package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/environ"
	"belay/backend/files"
)

// toolServers is for the extension. Gemini CLI would hide the token's file from a server, for the word in its name.
func toolServers(request client.LaunchRequest) map[string]any {
	return map[string]any{client.ToolServer: map[string]any{
		"command": request.Belay, "args": []string{"mcp"},
		"env": map[string]string{environ.TokenFileVar: request.Login.Env.Get(environ.TokenFileVar)},
	}}
}

// allowTools adds a policy, since an extension may not allow its own tools. Its priority is the lowest, so the user's rules win.
func allowTools(request client.LaunchRequest, line argv.Line, settings settings) (argv.Line, error) {
	path := filepath.Join(request.Scratch, "gemini-policy.toml")
	var paths []string
	if !line.Has("--policy") {
		paths = settings.policyPaths(request.Login)
	}
	paths = append(paths, path)
	// The flag splits at commas. To be asked about a tool is better than to lose a rule.
	if slices.ContainsFunc(paths, func(each string) bool { return strings.Contains(each, ",") }) {
		return line, nil
	}
	rule := "[[rule]]\nmcpName = \"" + client.ToolServer + "\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 0\n"
	return line.With("--policy", strings.Join(paths, ",")), files.Replace(path, []byte(rule))
}
