package gemini

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/pretty"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
)

// HomeEnv implements client.MultiLogin. The system's keychain has one entry for all homes, so this one uses a file.
func (Client) HomeEnv(dir string) []string {
	return []string{homeVar + "=" + dir, "GEMINI_FORCE_FILE_STORAGE=true"}
}

// CredentialVars implements client.MultiLogin.
func (Client) CredentialVars() []string {
	return strings.Fields("GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_ACCESS_TOKEN")
}

// SignInArgs implements client.MultiLogin. Gemini CLI asks how to sign in when it starts in a new home.
func (Client) SignInArgs() []string { return nil }

// ShareHome implements client.MultiLogin.
func (Client) ShareHome(defaultLogin client.Login, dir string) error {
	from, to := configPath(defaultLogin), filepath.Join(dir, configDir)
	if homes.Same(from, to) {
		return nil
	}
	format := homes.JSON("mcpServers")
	decode := format.Decode
	format.Decode = func(text []byte, into any) error { return decode(pretty.Spec(text), into) }
	settings, settingsErr := format.Read(filepath.Join(from, "settings.json"))
	trust, trustErr := format.Read(trustPath(defaultLogin))
	err := errors.Join(settingsErr, trustErr)
	if err == nil {
		delete(homes.At(homes.At(settings, "security"), "auth"), "selectedType")
		err = errors.Join(
			homes.Link(home(defaultLogin), dir, ".agents"),
			homes.Link(from, to, strings.Fields("*.md keybindings.json agents commands extensions hooks policies skills")...),
			format.Share(settings, filepath.Join(to, "settings.json")),
			format.Share(trust, filepath.Join(to, "trustedFolders.json")),
		)
	}
	if err != nil {
		return fmt.Errorf("share Gemini CLI's settings with %s: %w", dir, err)
	}
	return nil
}
