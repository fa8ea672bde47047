package codex

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
	"belay/backend/foreign"
)

// HomeEnv implements client.MultiLogin. An index shared by two homes would lead one to the other's conversations.
func (Client) HomeEnv(dir string) []string {
	return []string{"CODEX_HOME=" + homeIn(dir), "CODEX_SQLITE_HOME=" + homeIn(dir)}
}

// homeIn allows for a folder that was set up as someone's HOME.
func homeIn(dir string) string {
	isHome := func(home string) bool {
		return slices.ContainsFunc([]string{"config.toml", "auth.json"}, func(name string) bool {
			_, err := os.Stat(filepath.Join(home, name))
			return err == nil
		})
	}
	if inner := filepath.Join(dir, ".codex"); isHome(inner) && !isHome(dir) {
		return inner
	}
	return dir
}

// CredentialVars implements client.MultiLogin.
func (Client) CredentialVars() []string {
	return strings.Fields(`OPENAI_API_KEY CODEX_API_KEY CODEX_ACCESS_TOKEN OPENAI_FEDERATION_RULE_ID OPENAI_IDENTITY_TOKEN_FILE`)
}

// SignInArgs implements client.MultiLogin.
func (Client) SignInArgs() []string { return []string{"login"} }

// ShareHome implements client.MultiLogin. Each profile has a file of its own beside config.toml.
func (c Client) ShareHome(defaultLogin client.Login, dir string) error {
	from, to := homeDir(defaultLogin), homeIn(dir)
	if homes.Same(from, to) {
		return nil
	}
	err := homes.Link(from, to, strings.Fields(`*.md hooks.json rules skills hooks agents prompts themes plugins`)...)
	profiles, _ := fs.Glob(os.DirFS(from), "*.config.toml")
	for _, name := range append(profiles, "config.toml") {
		err = errors.Join(err, c.shareConfig(from, to, name))
	}
	if err != nil {
		return fmt.Errorf("share Codex's settings with %s: %w", dir, err)
	}
	return nil
}

func (c Client) shareConfig(from, to, name string) error {
	format := homes.Settings{Decode: foreign.DecodeTOML, Encode: toml.Marshal, Lists: []string{"mcp_servers", "model_providers"}}
	settings, err := format.Read(filepath.Join(from, name))
	if err != nil {
		return err
	}
	homes.Drop(settings, slices.Concat(c.CredentialVars(),
		strings.Fields(`experimental_bearer_token forced_chatgpt_workspace_id forced_login_method sqlite_home log_dir`))...)
	for _, provider := range homes.At(settings, "model_providers") {
		if provider, ok := provider.(table); ok {
			dropSecrets(provider)
		}
	}
	anchorPaths(settings, from)
	moveHookTrust(homes.At(homes.At(settings, "hooks"), "state"), from, to)
	return format.Share(settings, filepath.Join(to, name))
}

// dropSecrets leaves a provider its address and the names of its variables.
func dropSecrets(provider table) {
	delete(provider, "auth") // a command that prints a token
	for _, literals := range []string{"http_headers", "query_params"} {
		maps.DeleteFunc(homes.At(provider, literals), func(name string, _ any) bool {
			return slices.ContainsFunc(strings.Fields(`auth key token secret sig cookie password organization project account`),
				func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
		})
	}
}

// anchorPaths keeps the meaning of paths that start from the folder of their file.
func anchorPaths(settings table, dir string) {
	keys := strings.Fields(`model_instructions_file experimental_compact_prompt_file model_catalog_json config_file`)
	for key, value := range settings {
		switch value := value.(type) {
		case table:
			anchorPaths(value, dir)
		case string:
			if slices.Contains(keys, key) && !filepath.IsAbs(value) && !strings.HasPrefix(value, "~") {
				settings[key] = filepath.Join(dir, value)
			}
		}
	}
}

// moveHookTrust renames the records of trust, whose keys begin with the path of the hook's file.
func moveHookTrust(state table, from, to string) {
	if resolved, err := filepath.EvalSymlinks(to); err == nil {
		to = resolved // as Codex does with CODEX_HOME
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(state))) { // The harness's come last, and win.
		if dir, rest := filepath.Split(strings.TrimPrefix(key, portedKeyMark)); homes.Same(dir, from) {
			state[filepath.Join(to, rest)] = state[key]
			delete(state, key)
		}
	}
}
