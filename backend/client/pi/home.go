package pi

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
)

// HomeEnv implements client.MultiLogin.
func (Client) HomeEnv(dir string) []string { return []string{homeVar + "=" + dir} }

// CredentialVars implements client.MultiLogin. It leaves those that the agent's own tools need, such as GH_TOKEN.
func (Client) CredentialVars() []string {
	var vars []string
	for _, each := range providers() {
		vars = append(vars, strings.Fields(each.vars)...)
	}
	slices.Sort(vars)
	return slices.DeleteFunc(slices.Compact(vars), func(name string) bool { return name == "GH_TOKEN" || name == "GITHUB_TOKEN" })
}

// SignInArgs implements client.MultiLogin. Pi signs in only at its prompt, with /login.
func (Client) SignInArgs() []string { return nil }

// ShareHome implements client.MultiLogin. It leaves out models.json, which holds the keys of custom providers.
func (Client) ShareHome(defaultLogin client.Login, dir string) error {
	from := agentDir(defaultLogin)
	if homes.Same(from, dir) {
		return nil
	}
	format := homes.JSON()
	shared, err := format.Read(filepath.Join(from, "settings.json"))
	if err == nil {
		delete(shared, "sessionDir")
		err = errors.Join(
			homes.Link(from, dir, strings.Fields("*.md keybindings.json bin extensions git prompts skills themes")...),
			format.Share(shared, filepath.Join(dir, "settings.json")),
		)
	}
	if err != nil {
		return fmt.Errorf("share Pi's settings with %s: %w", dir, err)
	}
	return nil
}
