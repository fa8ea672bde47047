package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"belay/backend/client"
	"belay/backend/files"
)

const (
	homeVar   = "GEMINI_CLI_HOME"
	configDir = ".gemini"
)

// home is the folder that holds .gemini.
func home(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get(homeVar), login.Env.UserHome()))
}

func configPath(login client.Login, names ...string) string {
	return filepath.Join(home(login), configDir, filepath.Join(names...))
}

// readJSON allows comments, and takes a missing file for an empty one. Gemini CLI itself reports a broken one.
func readJSON(path string) gjson.Result {
	content, _ := files.ReadText(path)
	return gjson.ParseBytes(pretty.Spec(content))
}

// settings are files in the order in which they win.
type settings []gjson.Result

func (s settings) get(key string) gjson.Result {
	for _, file := range s {
		if value := file.Get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// policyPaths are where the user's policies are. The flag --policy takes their place, so they must be named again with it.
func (s settings) policyPaths(login client.Login) (paths []string) {
	for _, file := range s {
		paths = append(paths, texts(file.Get("policyPaths"))...)
	}
	if paths == nil {
		return []string{configPath(login, "policies")}
	}
	return paths
}

// ownSettings leaves out the folder's.
func ownSettings(login client.Login) settings {
	systemDir := map[string]string{"darwin": "/Library/Application Support/GeminiCli", "windows": `C:\ProgramData\gemini-cli`}
	system := cmp.Or(login.Env.Get("GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
		filepath.Join(cmp.Or(systemDir[runtime.GOOS], "/etc/gemini-cli"), "settings.json"))
	defaults := cmp.Or(login.Env.Get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	return settings{readJSON(system), readJSON(configPath(login, "settings.json")), readJSON(defaults)}
}

func (c Client) readSettings(login client.Login) settings {
	own := ownSettings(login)
	if trusted, _ := c.Trusts(login); !trusted {
		return own
	}
	return settings{own[0], readJSON(filepath.Join(login.Dir, configDir, "settings.json")), own[1], own[2]}
}
