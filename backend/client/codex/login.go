package codex

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// CheckLogin implements client.Terminal.
func (Client) CheckLogin(ctx context.Context, login client.Login) (client.LoginStatus, error) {
	config, _, err := readConfig(login)
	if err != nil {
		return client.LoginStatus{}, err
	}
	// `codex login status` knows only OpenAI's login, which another provider does not use.
	if provider := config.Providers[config.Provider]; !config.usesLogin() {
		if provider.KeyVar != "" && strings.TrimSpace(login.Env.Get(provider.KeyVar)) == "" {
			return client.LoginStatus{Remedy: fmt.Sprintf("set %s for the provider %q", provider.KeyVar, config.Provider)}, nil
		}
		metered := config.Provider == "amazon-bedrock" || strings.HasPrefix(provider.BaseURL, "https://api.openai.com/")
		return client.LoginStatus{SignedIn: true, Metered: metered}, nil
	}
	output, err := login.Command(ctx, "login", "status").CombinedOutput()
	status := strings.TrimSpace(string(output))
	switch {
	case err == nil && strings.Contains(status, "ChatGPT"):
		// Only the app server names the account. The login works whether it answers or not.
		result, _ := askServer(ctx, login, "account/read", `{"refreshToken":false}`)
		return client.LoginStatus{SignedIn: true, Account: result.Get("account.email").Str, Plan: result.Get("account.planType").Str}, nil
	case err == nil:
		metered := strings.Contains(status, "API key") || strings.Contains(status, "Amazon Bedrock")
		return client.LoginStatus{SignedIn: true, Metered: metered}, nil
	case strings.Contains(status, "Not logged in"):
		return client.LoginStatus{Remedy: "run `codex login`"}, nil
	}
	lastLine := digest.Line(status[strings.LastIndexByte(status, '\n')+1:])
	return client.LoginStatus{}, fmt.Errorf("`codex login status` failed: %w %s", cmp.Or(ctx.Err(), err), lastLine)
}

// SignInFiles implements client.SignInFiler. Codex removes auth.json when it signs out, or moves to a keyring.
func (Client) SignInFiles(login client.Login) []string {
	credentials := filepath.Join(homeDir(login), "auth.json")
	if _, err := os.Stat(credentials); err != nil {
		return nil
	}
	return []string{credentials, configFile(login)}
}
