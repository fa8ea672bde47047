package claude

import (
	"encoding/json"
	"path/filepath"

	"belay/backend/client"
	"belay/backend/files"
)

// UseMock implements client.Mockable. The login acts as a subscription, since an API key retries at a wall.
func (Client) UseMock(login client.Login, url string) ([]string, error) {
	state, err := json.Marshal(map[string]any{
		"hasCompletedOnboarding": true,
		"projects":               map[string]any{filepath.ToSlash(login.Dir): map[string]bool{"hasTrustDialogAccepted": true}},
	})
	if err != nil {
		return nil, err
	}
	return []string{
		"ANTHROPIC_BASE_URL=" + url,
		"CLAUDE_CODE_OAUTH_TOKEN=dummy-token-for-mock",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1", // Each new home would clone it.
		"DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_TMPDIR=" + filepath.Join(login.Env.UserHome(), "tmp"),
	}, files.Replace(stateFile(login), state)
}
