package grok

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/client/internal/homes"
	"belay/backend/foreign"
)

func homeDir(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get("GROK_HOME"), filepath.Join(login.Env.UserHome(), ".grok")))
}

// CheckLogin implements client.Terminal. The list of models begins with a line on the login.
func (Client) CheckLogin(ctx context.Context, login client.Login) (client.LoginStatus, error) {
	output, err := login.Command(ctx, "models").CombinedOutput()
	status := string(output)
	switch {
	case strings.Contains(status, "You are not authenticated"):
		return client.LoginStatus{Remedy: "run `grok login`"}, nil
	case err != nil:
		return client.LoginStatus{}, fmt.Errorf("`grok models` failed: %w %s", cmp.Or(ctx.Err(), err), digest.Line(status))
	}
	metered := strings.Contains(status, "XAI_API_KEY") || strings.Contains(status, "deployment key")
	return client.LoginStatus{SignedIn: true, Metered: metered}, nil
}

// HomeEnv implements client.MultiLogin.
func (Client) HomeEnv(dir string) []string { return []string{"GROK_HOME=" + dir} }

// CredentialVars implements client.MultiLogin.
func (Client) CredentialVars() []string {
	return strings.Fields(`XAI_API_KEY GROK_CODE_XAI_API_KEY GROK_DEPLOYMENT_KEY GROK_AUTH_PROVIDER_COMMAND`)
}

// SignInArgs implements client.MultiLogin.
func (Client) SignInArgs() []string { return []string{"login"} }

// ShareHome implements client.MultiLogin.
func (c Client) ShareHome(defaultLogin client.Login, dir string) error {
	from := homeDir(defaultLogin)
	if homes.Same(from, dir) {
		return nil
	}
	err := homes.Link(from, dir, strings.Fields(`AGENTS.md rules skills hooks agents commands plugins`)...)
	format := homes.Settings{Decode: foreign.DecodeTOML, Encode: toml.Marshal, Lists: []string{"mcp_servers", "model"}}
	for _, name := range []string{"config.toml", "trusted_folders.toml"} {
		settings, failure := format.Read(filepath.Join(from, name))
		if failure == nil {
			homes.Drop(settings, slices.Concat(c.CredentialVars(),
				strings.Fields(`api_key deployment_key extra_headers auth_provider auth_provider_command force_login_team_uuid`))...)
			failure = format.Share(settings, filepath.Join(dir, name))
		}
		err = errors.Join(err, failure)
	}
	if err != nil {
		return fmt.Errorf("share Grok Build's settings with %s: %w", dir, err)
	}
	return nil
}
