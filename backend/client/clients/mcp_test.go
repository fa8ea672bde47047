package clients_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/client"
)

// launched is a launch's arguments, and the text of the files that it wrote.
func launched(t *testing.T, name string, request client.LaunchRequest) string {
	t.Helper()
	launch, err := implementers[client.Terminal]()[name].Launch(request)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{strings.Join(launch.Args, " ")}
	_ = filepath.WalkDir(request.Scratch, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path)
			texts = append(texts, string(text))
		}
		return err
	})
	return strings.Join(texts, "\n")
}

func TestTheToolsAreAddedOnlyWhenWanted(t *testing.T) {
	for name, signs := range map[string][]string{
		"claude": {"--mcp-config", "mcp__belay"}, "codex": {"mcp_servers.belay="}, "gemini": {"mcpServers", "--policy"}, "pi": {`"tools":true`},
	} {
		for _, wanted := range []bool{true, false} {
			request := launchRequest(t)
			request.Tools = wanted
			text := launched(t, name, request)
			if slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) != wanted }) {
				t.Errorf("%s, with tools %t, is launched with %.400s", name, wanted, text)
			}
		}
	}
}

func TestTheUsersRulesOutlastTheTools(t *testing.T) {
	for _, each := range []struct{ line, settings, want string }{
		{`claude --settings {"permissions":{"allow":["Read"],"deny":["Bash"]}}`, "{}", `"allow":["Read","mcp__belay"],"deny":["Bash"]`},
		{"gemini", "{}", filepath.Join(".gemini", "policies") + ",POLICY"},
		{"gemini", `{"policyPaths": ["~/a", "b"]}`, "--policy ~/a,b,POLICY"},
		{"gemini --policy mine", `{"policyPaths": ["b"]}`, "--policy mine --policy POLICY"},
		{"gemini -m big", `{"policyPaths": ["a,b"]}`, "-m big\n"},
	} {
		words := strings.Fields(each.line)
		request := launchRequest(t, words[1:]...)
		request.Login, request.Tools = homeWith(t, geminiSettings, each.settings), true
		text := strings.ReplaceAll(launched(t, words[0], request), filepath.Join(request.Scratch, "gemini-policy.toml"), "POLICY")
		if !strings.Contains(text, each.want) {
			t.Errorf("%s with %s lacks %q: %.400s", each.line, each.settings, each.want, text)
		}
	}
}
