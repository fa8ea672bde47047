package pi

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"belay/backend/client"
	"belay/backend/files"
)

const homeVar = "PI_CODING_AGENT_DIR"

func agentDir(login client.Login) string {
	return pathFor(login, cmp.Or(login.Env.Get(homeVar), "~/.pi/agent"))
}

// pathFor reads a path as Pi would.
func pathFor(login client.Login, dir string) string {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return filepath.Join(login.Env.UserHome(), dir[1:])
	}
	return login.Abs(dir)
}

// readJSON takes a missing or broken file for an empty one, as Pi does.
func readJSON(path ...string) gjson.Result {
	content, _ := files.ReadText(filepath.Join(path...))
	return gjson.ParseBytes(pretty.Spec(content))
}

type settings struct{ project, user gjson.Result }

func readSettings(login client.Login) settings {
	return settings{readJSON(login.Dir, ".pi", "settings.json"), readJSON(agentDir(login), "settings.json")}
}

func (s settings) get(key string) gjson.Result {
	if value := s.project.Get(key); value.Exists() {
		return value
	}
	return s.user.Get(key)
}
