package gemini

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
)

// CheckLogin implements client.Terminal. Gemini CLI has no command for this, so it goes by what exists.
func (c Client) CheckLogin(_ context.Context, login client.Login) (client.LoginStatus, error) {
	set := func(name string) bool { return login.Env.Get(name) != "" }
	var status client.LoginStatus
	switch c.readSettings(login).get("security.auth.selectedType").Str {
	case "":
	case "oauth-personal":
		status.Account = readJSON(configPath(login, "google_accounts.json")).Get("active").Str
		status.SignedIn = exists(configPath(login, "oauth_creds.json")) || set("GOOGLE_CLOUD_ACCESS_TOKEN") ||
			set("GOOGLE_APPLICATION_CREDENTIALS") || set("GEMINI_FORCE_ENCRYPTED_FILE_STORAGE") && status.Account != ""
	case "gemini-api-key":
		// A key that was typed in may be in the system's keychain, where Belay does not look.
		status.SignedIn = set("GEMINI_API_KEY") || hasEnvFile(login) || exists(configPath(login, "gemini-credentials.json"))
		address := login.Env.Get("GOOGLE_GEMINI_BASE_URL")
		status.Metered = address == "" || strings.Contains(address, ".googleapis.com")
	case "vertex-ai":
		status.SignedIn = set("GOOGLE_API_KEY") || set("GOOGLE_CLOUD_PROJECT") && set("GOOGLE_CLOUD_LOCATION") || hasEnvFile(login)
		status.Metered = true
	default:
		status.SignedIn = true
	}
	if !status.SignedIn {
		return client.LoginStatus{Remedy: "run `gemini` and sign in, or set GEMINI_API_KEY for a key"}, nil
	}
	return status, nil
}

// hasEnvFile reports whether a file exists from which Gemini CLI could take a key.
func hasEnvFile(login client.Login) bool {
	return slices.ContainsFunc([]string{login.Dir, home(login)}, func(dir string) bool {
		return exists(filepath.Join(dir, configDir, ".env")) || exists(filepath.Join(dir, ".env"))
	})
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}
