package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"belay/backend/client"
	"belay/backend/files"
)

// takesTools is false where an administrator lists the MCP servers, since Claude Code then refuses to start with another.
func takesTools() bool {
	managed := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	_, err := os.Stat(filepath.Join(cmp.Or(managed[runtime.GOOS], "/etc/claude-code"), "managed-mcp.json"))
	return err != nil
}

// writeTools describes Belay's MCP server, which inherits the agent's environment. The user's servers are added to it.
func writeTools(request client.LaunchRequest) (path string, err error) {
	type object = map[string]any
	config, err := json.Marshal(object{"mcpServers": object{client.ToolServer: object{"command": request.Belay, "args": []string{"mcp"}}}})
	if err != nil {
		return "", err
	}
	path = filepath.Join(request.Scratch, "claude-mcp.json")
	return path, files.ReplaceUnsynced(path, config)
}
