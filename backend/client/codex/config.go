package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/files"
	"belay/backend/foreign"
)

// config is what Belay reads of config.toml.
type config struct {
	Provider  string `toml:"model_provider"`
	Providers map[string]struct {
		BaseURL    string `toml:"base_url"`
		KeyVar     string `toml:"env_key"`
		NeedsLogin bool   `toml:"requires_openai_auth"`
	} `toml:"model_providers"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
	Servers map[string]any `toml:"mcp_servers"`
}

// usesLogin is false for a provider that has no use for OpenAI's login.
func (c config) usesLogin() bool {
	return cmp.Or(c.Provider, "openai") == "openai" || c.Providers[c.Provider].NeedsLogin
}

func homeDir(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get("CODEX_HOME"), filepath.Join(login.Env.UserHome(), ".codex")))
}

func configFile(login client.Login) string { return filepath.Join(homeDir(login), "config.toml") }

func readConfig(login client.Login) (config, []byte, error) { return readConfigAt(configFile(login)) }

func readConfigAt(path string) (parsed config, text []byte, err error) {
	if text, err = files.ReadText(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return parsed, nil, err
	}
	err = decodeTOML(path, string(text), &parsed)
	return parsed, text, err
}

// decodeTOML names the file and the line of a mistake.
func decodeTOML(path, text string, into any) error {
	err := foreign.DecodeTOML([]byte(text), into)
	if err == nil {
		return nil
	}
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := mistake.Position()
		path = fmt.Sprintf("%s, line %d", path, row)
	}
	return fmt.Errorf("%s: %w", path, err)
}
