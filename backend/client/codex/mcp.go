package codex

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
)

// toolServer is a -c value that adds Belay's MCP server to the user's. Codex gives a server only the variables that it names.
func toolServer(request client.LaunchRequest) (string, error) {
	names := []string{}
	for _, entry := range request.Login.Env {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "BELAY_") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var value strings.Builder
	err := toml.NewEncoder(&value).SetTablesInline(true).Encode(table{client.ToolServer: table{
		"command": request.Belay, "args": []string{"mcp"}, "env_vars": names, "default_tools_approval_mode": "approve",
	}})
	return "mcp_servers." + strings.Replace(strings.TrimSpace(value.String()), " = ", "=", 1), err
}
