//go:build unix

package clients_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/fault"
)

func (r *rig) checkLogin(env environ.Env, signedIn, metered bool) {
	r.Helper()
	got, err := r.CheckLogin(r.Context(), client.Login{Program: r.login.Program, Env: env, Dir: r.login.Dir})
	if err != nil || got.SignedIn != signedIn || got.Metered != metered || (got.Remedy == "") != signedIn {
		r.Errorf("got %+v (%v), want signed in %v and metered %v", got, err, signedIn, metered)
	}
}

func TestRealClaudeLogin(t *testing.T) {
	r := newRig(t, "claude")
	signedOut := r.login.Env.Without("CLAUDE_CODE_OAUTH_TOKEN")
	r.checkLogin(r.login.Env, true, false)
	r.checkLogin(signedOut, false, false)
	r.checkLogin(signedOut.With("ANTHROPIC_API_KEY=dummy"), true, true)
}

func TestRealCodexLogin(t *testing.T) {
	r := newRig(t, "codex")
	r.checkLogin(r.login.Env, true, false)
	r.checkLogin(r.login.Env.Without("MOCK_API_KEY"), false, false)

	r.login.Env = r.login.Env.With("CODEX_HOME=" + r.root)
	r.checkLogin(r.login.Env, false, false)
	signIn := r.login.Command(t.Context(), "login", "--with-api-key")
	signIn.Stdin = strings.NewReader("dummy")
	r.must(signIn.Run())
	r.checkLogin(r.login.Env, true, true)
}

func TestABrokenProgramIsAnErrorAndNotSignedOut(t *testing.T) {
	program := filepath.Join(t.TempDir(), "broken")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho node: not found >&2\nexit 127\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, c := range both() {
		_, err := c.CheckLogin(t.Context(), client.Login{Program: program, Env: environ.Env{"HOME=" + t.TempDir()}})
		if err == nil || !strings.Contains(err.Error(), "node: not found") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// agreesOnTrust holds Trusts against what the real client does in dir.
func (r *rig) agreesOnTrust(dir string, want bool) {
	r.Helper()
	r.login.Dir = dir
	if got, err := r.Trusts(r.login); got != want || err != nil {
		r.Errorf("Trusts in %s is %v (%v)", dir, got, err)
	}
	r.start(client.LaunchRequest{Prompt: "Say hello"})
	if want {
		r.awaitFact(client.TurnStarted{Prompt: "Say hello"})
	} else {
		r.awaitText("trust")
		r.awaitScreen(client.ReasonDialog)
	}
	r.stop()
}

func TestRealTrust(t *testing.T) {
	eachClient(t, func(r *rig) {
		folder := func(path ...string) string {
			dir := filepath.Join(r.root, filepath.Join(path...))
			r.must(os.MkdirAll(dir, 0o700))
			return dir
		}
		r.must(r.world.Git("worktree", "add", filepath.Join(r.root, "tree")))
		r.must(os.Symlink(folder("tree", "deep"), filepath.Join(r.root, "link")))
		r.agreesOnTrust(filepath.Join(r.root, "link"), true)

		r.agreesOnTrust(filepath.Dir(folder("configured", ".codex")), false)
		r.agreesOnTrust(folder("plain"), r.Name() == "codex")
		r.must(r.Trust(r.login))
		r.agreesOnTrust(folder("plain", "child"), true)

		repository := folder("plain", `v1.2 "it's" #1`)
		r.must(r.world.Git("init", repository))
		r.agreesOnTrust(repository, false)
		r.must(r.Trust(r.login))
		r.agreesOnTrust(repository, true)
	})
}

func TestTrustKeepsTheRestOfTheFile(t *testing.T) {
	const table = "[projects.'DIR']\ntrust_level = \"trusted\"\n"
	for name, each := range map[string]struct{ client, before, after string }{
		"no config":            {"codex", "", "\n" + table},
		"comments":             {"codex", "# mine\nmodel = 'x' # fast", "# mine\nmodel = 'x' # fast\n\n" + table},
		"CRLF":                 {"codex", "\ufeff# mine\r\n", "# mine\r\n\r\n" + strings.ReplaceAll(table, "\n", "\r\n")},
		"table with no answer": {"codex", "[projects.\"DIR\"] # shop\n[tui]\n", "[projects.\"DIR\"] # shop\ntrust_level = \"trusted\"\n[tui]\n"},
		"inline table": {
			"codex", "projects = { '/a' = { trust_level = 'trusted' } } # all\n",
			"projects = { 'DIR' = { trust_level = \"trusted\" }, '/a' = { trust_level = 'trusted' } } # all\n",
		},
		"no state": {"claude", "", `{"projects":{"DIR":{"hasTrustDialogAccepted":true}}}`},
		"not yet":  {"claude", "{\n  \"z\": 1e3,\n  \"projects\": {\"DIR\": {\"hasTrustDialogAccepted\": false, \"a\": []}}\n}", "{\n  \"z\": 1e3,\n  \"projects\": {\"DIR\": {\"hasTrustDialogAccepted\": true, \"a\": []}}\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			login, path := ownHome(t, each.client, each.before)
			c := both()[each.client]
			for range 2 {
				if err := c.Trust(login); err != nil {
					t.Fatal(err)
				}
			}
			got, err := os.ReadFile(path)
			if want := strings.ReplaceAll(each.after, "DIR", login.Dir); err != nil || string(got) != want {
				t.Errorf("got %q (%v), want %q", got, err, want)
			}
		})
	}
}

func TestTrustLeavesARefusalAndABrokenFileAlone(t *testing.T) {
	for _, each := range []struct {
		client, content, cause string
		kind                   fault.Kind
	}{
		{"codex", "[projects.'DIR']\ntrust_level = 'untrusted'\n", "untrusted", fault.Refused},
		{"codex", "# mine\nmodel = \n", "config.toml, line 2", fault.Failed},
		{"claude", `{"projects": {`, ".claude.json", fault.Failed},
	} {
		login, path := ownHome(t, each.client, each.content)
		c := both()[each.client]
		if err := c.Trust(login); err == nil || !strings.Contains(err.Error(), each.cause) || fault.KindOf(err) != each.kind {
			t.Errorf("%q: %v", each.content, err)
		}
		trusts, _ := c.Trusts(login)
		if got, _ := os.ReadFile(path); trusts || string(got) != strings.ReplaceAll(each.content, "DIR", login.Dir) {
			t.Errorf("%q became %q, trusted %v", each.content, got, trusts)
		}
	}
}

// ownHome makes a login whose variable names its home, and returns the file there that holds trust.
func ownHome(t *testing.T, name, content string) (client.Login, string) {
	t.Helper()
	home := t.TempDir()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	path := filepath.Join(home, map[string]string{"claude": ".claude.json", "codex": "config.toml"}[name])
	if err == nil && content != "" {
		err = os.WriteFile(path, []byte(strings.ReplaceAll(content, "DIR", dir)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return client.Login{Dir: dir, Env: environ.Env{"HOME=" + t.TempDir(), "CLAUDE_CONFIG_DIR=" + home, "CODEX_HOME=" + home}}, path
}
