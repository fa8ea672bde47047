package codex

import (
	"fmt"
	"path/filepath"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/repo"
)

// sandboxOnly switches off what acts outside the sandbox: allowed commands, hooks, plugins, and the MCP servers of
// config.toml and of some more files of settings.
func sandboxOnly(login client.Login, line argv.Line, more ...string) (argv.Line, error) {
	off := map[string]string{}
	for i, path := range append([]string{configFile(login)}, more...) {
		config, _, err := readConfigAt(path)
		if err != nil {
			return line, err
		}
		for name, server := range config.Servers {
			// Codex may not load a later file, and refuses a server with no transport, or with two.
			switch settings, _ := server.(table); {
			case off[name] != "":
			case i == 0:
				off[name] = `{enabled=false}`
			case settings["url"] != nil:
				off[name] = `{enabled=false,url="none"}`
			case settings["command"] != nil:
				off[name] = `{enabled=false,command="none"}`
			}
		}
	}
	var servers []string
	for name, settings := range sorted(off) {
		servers = append(servers, fmt.Sprintf("%s=%s", tomlString(name), settings))
	}
	return line.Without("--ignore-rules", "--add-dir", "--enable").With("--ignore-rules", "-c", "features.hooks=false",
		"-c", "features.plugins=false", "-c", "features.apps=false", "-c", "mcp_servers={"+strings.Join(servers, ",")+"}"), nil
}

// layers are the files that Codex may lay over config.toml: a profile's, and those from the folder up to its repository.
func layers(login client.Login, line argv.Line) (paths []string) {
	if profile, given := line.Last("-p", "--profile"); given {
		paths = append(paths, filepath.Join(homeDir(login), profile+".config.toml"))
	}
	place, err := repo.Locate(login.Dir)
	for dir := place.Dir; err == nil; dir = filepath.Dir(dir) {
		if paths = append(paths, filepath.Join(dir, ".codex", "config.toml")); place.Root == "" || dir == place.Root {
			break
		}
	}
	return paths
}
