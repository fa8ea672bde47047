package claude

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// CheckLogin implements client.Terminal.
func (Client) CheckLogin(ctx context.Context, login client.Login) (client.LoginStatus, error) {
	var complaint bytes.Buffer
	command := login.Command(ctx, "auth", "status")
	command.Stderr = &complaint
	output, err := command.Output() // It exits 1 when signed out.
	status := gjson.ParseBytes(output[max(0, bytes.IndexByte(output, '{')):])
	if !status.Get("loggedIn").IsBool() {
		err = cmp.Or(ctx.Err(), err, errors.New("it printed no status"))
		return client.LoginStatus{}, fmt.Errorf("`claude auth status` failed: %w %s", err, digest.Line(complaint.String()))
	}
	if !status.Get("loggedIn").Bool() {
		return client.LoginStatus{Remedy: "run `claude auth login`"}, nil
	}
	metered := slices.Contains([]string{"api_key", "api_key_helper", "third_party"}, status.Get("authMethod").Str)
	return client.LoginStatus{SignedIn: true, Metered: metered, Account: status.Get("email").Str, Plan: status.Get("subscriptionType").Str}, nil
}

// SignInFiles implements client.SignInFiler.
func (Client) SignInFiles(login client.Login) []string {
	credentials := filepath.Join(configDir(login), ".credentials.json")
	if _, err := os.Stat(credentials); login.Env.Get("CLAUDE_CODE_OAUTH_TOKEN") == "" && (err != nil || runtime.GOOS == "darwin") {
		return nil
	}
	project := filepath.Join(login.Dir, ".claude")
	return []string{
		credentials, stateFile(login), filepath.Join(configDir(login), "settings.json"),
		filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"),
	}
}

func configDir(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(login.Env.UserHome(), ".claude")))
}
