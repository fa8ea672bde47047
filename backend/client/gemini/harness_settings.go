package gemini

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"belay/backend/client/portable"
	"belay/backend/foreign"
)

// readObject reads a JSON file as Gemini CLI does, with comments but no comma at a list's end. A missing file is empty.
func readObject(disk portable.Disk, path string) (gjson.Result, error) {
	text, err := disk.Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return gjson.Result{}, nil
	} else if err != nil {
		return gjson.Result{}, err
	}
	value, err := foreign.ParseSettings(text + "\n")
	if err == nil && value.Value.Kind() != '{' {
		err = errors.New("it is not an object")
	} else if err == nil && hasTrailingComma(&value) {
		err = errors.New("a comma has nothing after it")
	}
	if err != nil { // The parser's error may quote a value, which may be a secret.
		return gjson.Result{}, fmt.Errorf("%s is not valid JSON (%s); correct it and try again", path,
			strings.SplitN(strings.TrimPrefix(err.Error(), "hujson: "), ":", 2)[0])
	}
	value.Standardize()
	return gjson.ParseBytes(value.Pack()), nil
}

// hasTrailingComma relies on hujson, which gives a last value an AfterExtra only before a comma.
func hasTrailingComma(root *hujson.Value) bool {
	for value := range root.All() {
		switch list := value.Value.(type) {
		case *hujson.Object:
			if n := len(list.Members); n > 0 && list.Members[n-1].Value.AfterExtra != nil {
				return true
			}
		case *hujson.Array:
			if n := len(list.Elements); n > 0 && list.Elements[n-1].AfterExtra != nil {
				return true
			}
		}
	}
	return false
}

// texts reads a setting that is a text or a list of them.
func texts(setting gjson.Result) (list []string) {
	for _, each := range setting.Array() {
		list = append(list, each.String())
	}
	return list
}

// switchedOff names the setting that turns a whole component off, if one does.
func switchedOff(settings gjson.Result, component portable.Component) string {
	key := map[portable.Component]string{
		portable.Hooks: "hooksConfig.enabled", portable.Skills: "skills.enabled", portable.Subagents: "experimental.enableAgents",
	}[component]
	if key == "" || settings.Get(key).Type != gjson.False {
		return ""
	}
	return key + " is false in Gemini CLI's settings"
}

// barsServer is whether the settings keep a server from starting.
func barsServer(settings gjson.Result, name string) bool {
	allowed := texts(settings.Get("mcp.allowed"))
	return len(allowed) > 0 && !slices.Contains(allowed, name) || slices.Contains(texts(settings.Get("mcp.excluded")), name)
}
