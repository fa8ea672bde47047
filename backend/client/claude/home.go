package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
)

// HomeEnv implements client.MultiLogin.
func (Client) HomeEnv(dir string) []string { return []string{"CLAUDE_CONFIG_DIR=" + homeIn(dir)} }

// homeIn allows for a folder that was signed in as someone's HOME.
func homeIn(dir string) string {
	signedIn := func(home string) bool {
		_, err := os.Stat(filepath.Join(home, ".credentials.json"))
		return err == nil
	}
	if inner := filepath.Join(dir, ".claude"); signedIn(inner) && !signedIn(dir) {
		return inner
	}
	return dir
}

// CredentialVars implements client.MultiLogin. The choice of a cloud provider signs in with that cloud's credentials.
func (Client) CredentialVars() []string {
	return strings.Fields(`ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_PROFILE
		ANTHROPIC_FEDERATION_RULE_ID ANTHROPIC_IDENTITY_TOKEN ANTHROPIC_IDENTITY_TOKEN_FILE
		ANTHROPIC_AWS_API_KEY ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN AWS_BEARER_TOKEN_BEDROCK
		CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_OAUTH_REFRESH_TOKEN CLAUDE_CODE_OAUTH_SCOPES
		CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR CLAUDE_CODE_GATEWAY_TOKEN_FILE_DESCRIPTOR
		CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_USE_MANTLE
		CLAUDE_CODE_USE_ANTHROPIC_AWS CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD CLAUDE_SECURESTORAGE_CONFIG_DIR`)
}

// SignInArgs implements client.MultiLogin.
func (Client) SignInArgs() []string { return []string{"auth", "login"} }

// ShareHome implements client.MultiLogin.
func (c Client) ShareHome(defaultLogin client.Login, dir string) error {
	from, to := configDir(defaultLogin), homeIn(dir)
	if homes.Same(from, to) {
		return nil
	}
	linked := strings.Fields(`*.md keybindings.json rules skills hooks agents commands workflows output-styles themes plugins`)
	state := stateFile(client.Login{Env: c.HomeEnv(dir), Dir: defaultLogin.Dir})
	err := errors.Join(homes.Link(from, to, linked...), c.shareSettings(from, to), c.shareState(stateFile(defaultLogin), state))
	if err != nil {
		return fmt.Errorf("share Claude Code's settings with %s: %w", dir, err)
	}
	return nil
}

func (c Client) shareSettings(from, to string) error {
	format := homes.JSON("extraKnownMarketplaces")
	settings, err := format.Read(filepath.Join(from, "settings.json"))
	if err != nil {
		return err
	}
	homes.Drop(settings, slices.Concat(c.CredentialVars(), strings.Fields(`apiKeyHelper awsAuthRefresh awsCredentialExport
		gcpAuthRefresh forceLoginMethod forceLoginOrgUUID forceLoginGatewayUrl`))...)
	// A variable in the settings would win over the login's own, and send its token to another login's gateway.
	homes.Drop(homes.At(settings, "env"), strings.Fields(`ANTHROPIC_BASE_URL CLAUDE_CONFIG_DIR AWS_ACCESS_KEY_ID
		AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN GOOGLE_APPLICATION_CREDENTIALS AZURE_CLIENT_SECRET
		CLAUDE_CODE_ACCOUNT_UUID CLAUDE_CODE_ORGANIZATION_UUID CLAUDE_CODE_USER_EMAIL`)...)
	return format.Share(settings, filepath.Join(to, "settings.json"))
}

// shareState names what it takes, since the same file holds the account and can hold a key.
func (c Client) shareState(from, to string) error {
	format := homes.JSON("mcpServers")
	format.WritesBlanks = true
	state, err := format.Read(from)
	if err != nil {
		return err
	}
	shared := pick(state, `lastOnboardingVersion mcpServers theme editorMode verbose preferredNotifChannel diffTool
		autoUpdates installMethod autoCompactEnabled autoConnectIde autoInstallIdeExtension respectGitignore
		shiftEnterKeyBindingInstalled bypassPermissionsModeAccepted hasAcknowledgedCostThreshold
		hasCompletedClaudeInChromeOnboarding hasIdeOnboardingBeenShown`)
	projects := homes.Table{}
	for dir := range homes.At(state, "projects") {
		projects[dir] = pick(homes.At(homes.At(state, "projects"), dir), `hasTrustDialogAccepted allowedTools mcpServers
			enabledMcpServers disabledMcpServers enabledMcpjsonServers disabledMcpjsonServers
			hasClaudeMdExternalIncludesApproved hasClaudeMdExternalIncludesWarningShown hasCompletedProjectOnboarding`)
	}
	shared["projects"], shared["hasCompletedOnboarding"] = projects, true
	homes.Drop(shared, c.CredentialVars()...)

	unlock, err := lock(to)
	if err != nil {
		return err
	}
	defer unlock()
	return format.Share(shared, to)
}

func pick(table homes.Table, keys string) homes.Table {
	picked := homes.Table{}
	for key := range strings.FieldsSeq(keys) {
		if table[key] != nil {
			picked[key] = table[key]
		}
	}
	return picked
}
