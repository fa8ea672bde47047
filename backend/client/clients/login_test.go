//go:build unix

package clients_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/client/grok"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/fixtures/scratch"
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
	if err := scratch.WriteProgram(program, "#!/bin/sh\necho node: not found >&2\nexit 127\n"); err != nil {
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

// textUnder is all that can be read under dir, through links too.
func (r *rig) textUnder(dir string) string {
	r.Helper()
	entries, err := os.ReadDir(dir)
	r.must(err)
	var text strings.Builder
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			text.WriteString(r.textUnder(path))
		} else {
			text.WriteString(r.read(path))
		}
	}
	return text.String()
}

func (r *rig) run(args ...string) {
	r.Helper()
	if output, err := r.login.Command(r.Context(), args...).CombinedOutput(); err != nil {
		r.Fatalf("%q: %v: %s", args, err, output)
	}
}

func skill(name string) string {
	return "---\nname: " + name + "\ndescription: The " + name + " skill.\n---\nDo it.\n"
}

// checkSharing starts a second login, which must run the user's hook and MCP server and tell the model of texts.
func (r *rig) checkSharing(texts ...string) {
	r.Helper()
	r.login = r.secondLogin("work")
	if strings.Contains(r.textUnder(filepath.Join(r.root, "lögins", "work")), "SECRET") {
		r.Error("a credential or the account was shared")
	}
	r.checkLogin(r.login.Env, true, false)
	r.start(client.LaunchRequest{Prompt: "Say hello", Level: client.LevelAsk})
	r.awaitReply("Done.")
	r.awaitFile(filepath.Join(r.world.Repo, "hook.ran"))
	r.awaitFile(filepath.Join(r.world.Repo, "mcp.ran"))
	for _, text := range texts {
		if !strings.Contains(r.mainRequests("work")[0].Body, text) {
			r.Errorf("the model was not told of %q", text)
		}
	}
}

func TestRealClaudeSharesAllButItsCredentials(t *testing.T) {
	r := newRig(t, "claude")
	save := func(path, content string) string { return r.write(filepath.Join(r.world.Home, path), content) }
	save(".claude/CLAUDE.md", "@SOUL.md")
	save(".claude/SOUL.md", "Prefer small commits.")
	save(".claude/rules/style.md", "Prefer tabs.")
	save(".claude/skills/tidy/SKILL.md", skill("tidy"))
	save(".claude/commands/audit.md", skill("audit"))
	save(".claude/agents/scout.md", skill("scout"))
	save("market/.claude-plugin/marketplace.json", `{"name": "mine", "owner": {"name": "me"}, "plugins": [{"name": "kit", "source": "./kit"}]}`)
	save("market/kit/skills/polish/SKILL.md", skill("polish"))
	r.run("plugin", "marketplace", "add", filepath.Join(r.world.Home, "market"))
	r.run("plugin", "install", "kit@mine")
	extend := func(path, fields string) {
		save(path, "\ufeff{"+fields+",\r\n"+strings.TrimPrefix(r.read(filepath.Join(r.world.Home, path)), "{"))
	}
	extend(".claude/settings.json", `"apiKeyHelper": "echo SECRET", "forceLoginOrgUUID": "SECRET",
		"env": {"ANTHROPIC_AUTH_TOKEN": "SECRET", "ANTHROPIC_BASE_URL": "`+r.mock.URL("SECRET")+`", "MARK": "hook.ran"},
		"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch $MARK"}]}]}`)
	extend(".claude.json", `"oauthAccount": {"emailAddress": "SECRET"}, "primaryApiKey": "SECRET",
		"customApiKeyResponses": {"approved": ["SECRET"]},
		"mcpServers": {"mine": {"command": "touch", "args": ["mcp.ran"], "env": {"ANTHROPIC_API_KEY": "SECRET"}}}`)
	save(".claude/.credentials.json", "SECRET")
	save(".claude/projects/shop/old.jsonl", "SECRET")
	r.checkSharing("Prefer small commits.", "Prefer tabs.", "The tidy skill.", "The audit skill.", "The scout skill.", "The polish skill.")
}

func TestRealCodexSharesAllButItsCredentials(t *testing.T) {
	r := newRig(t, "codex")
	home := filepath.Join(r.world.Home, ".codex")
	save := func(path, content string) string { return r.write(filepath.Join(home, path), content) }
	path := filepath.Join(home, "config.toml")
	save("AGENTS.md", "Prefer small commits.")
	save("base.txt", "Prefer tabs.")
	save("skills/tidy/SKILL.md", skill("tidy"))
	save("hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch hook.ran"}]}]}}`)
	save("config.toml", r.read(path)+"\n[hooks]\nUserPromptSubmit = [{hooks = [{type = 'command', command = 'touch config.ran'}]}]\n")
	r.start(client.LaunchRequest{})
	r.awaitText("2 hooks are new")
	r.answer("2\r", func() bool { return strings.Count(r.read(path), "trusted_hash") == 2 })
	r.stop()

	save("auth.json", `{"OPENAI_API_KEY": "SECRET"}`)
	save("fast.config.toml", "forced_chatgpt_workspace_id = 'SECRET'\nmodel = 'fast'\n")
	save("config.toml", "\ufeffmodel_instructions_file = 'base.txt'\r\n"+r.read(path)+`
		[mcp_servers.mine]
		command = "touch"
		args = ["mcp.ran"]
		env = { OPENAI_API_KEY = "SECRET" }
		[model_providers.other]
		name = "Other"
		experimental_bearer_token = "SECRET"
		http_headers = { Authorization = "SECRET", X-Team = "shop" }
		auth = { command = "SECRET" }`)
	r.checkSharing("Prefer small commits.", "Prefer tabs.", "The tidy skill.")
	r.awaitFile(filepath.Join(r.world.Repo, "config.ran"))
	r.awaitFile(filepath.Join(r.root, "lögins", "work", "fast.config.toml"))
}

func TestRealClientsAdoptAFolderThatWasAHome(t *testing.T) {
	eachClient(t, func(r *rig) {
		r.login.Env = r.login.Env.With("HOME=" + r.root).With(r.HomeEnv(r.world.Home)...)
		r.start(client.LaunchRequest{Prompt: "Say hello", Level: client.LevelAsk})
		r.awaitReply("Done.")
	})
}

func TestSharingAgainKeepsWhatTheLoginMadeItsOwn(t *testing.T) {
	r := &rig{T: t}
	first, _ := ownHome(t, "claude", "")
	from, to := first.Env.Get("CLAUDE_CONFIG_DIR"), t.TempDir()
	share := func(name, shared, own, want string) {
		t.Helper()
		r.write(filepath.Join(from, name), shared)
		if own != "" {
			r.write(filepath.Join(to, name), own)
		}
		r.must(both()["claude"].ShareHome(first, to))
		if got := strings.Join(strings.Fields(r.read(filepath.Join(to, name))), ""); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	share("settings.json", `{"a":1,"b":1,"c":1,"d":1,"env":{"X":"1"}}`, "", `{"a":1,"b":1,"c":1,"d":1,"env":{"X":"1"}}`)
	share("settings.json", `{"a":2,"b":2,"c":2,"e":2,"f":true,"env":{"Y":"2"}}`,
		`{"a":1,"b":9,"d":1,"f":false,"env":{"X":"1","ANTHROPIC_API_KEY":"own"}}`,
		`{"a":2,"b":9,"e":2,"env":{"ANTHROPIC_API_KEY":"own","Y":"2"},"f":false}`)
	share(".claude.json", `{"projects":{"/a":{"hasTrustDialogAccepted":true,"lastCost":1}},"mcpServers":{"m":{"url":"u"}}}`,
		`{"hasCompletedOnboarding":true,"big":12345678901234567890,"projects":{"/a":{"hasTrustDialogAccepted":false}},"mcpServers":{"m":{"command":"c"}}}`,
		`{"big":12345678901234567890,"hasCompletedOnboarding":true,"mcpServers":{"m":{"command":"c"}},"projects":{"/a":{"hasTrustDialogAccepted":true}}}`)
	share("skills/a/SKILL.md", "shared", "own", "own")
	share("skills/b/SKILL.md", "shared", "", "shared")
	r.must(os.RemoveAll(filepath.Join(from, "skills", "b")))
	share("CLAUDE.md", "shared", "", "shared")
	if _, err := os.Lstat(filepath.Join(to, "skills", "b")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the link to a removed skill is still there (%v)", err)
	}
	broken := r.write(filepath.Join(from, "settings.json"), `{"a":`)
	if err := both()["claude"].ShareHome(first, to); err == nil || !strings.Contains(err.Error(), broken) {
		t.Errorf("broken settings: %v", err)
	}
}

func TestRealLoginsWithNoWindows(t *testing.T) {
	eachClient(t, func(r *rig) {
		empty := filepath.Join(r.root, "empty")
		r.write(filepath.Join(empty, "config.toml"), "")
		signedOut := r.login
		signedOut.Env = r.login.Env.Without(r.CredentialVars()...).With(r.HomeEnv(empty)...).With(r.offline()...)
		for _, login := range []client.Login{r.login, signedOut} {
			if windows, err := r.ProbeUsage(r.Context(), login); windows != nil || err != nil {
				r.Errorf("got %+v (%v)", windows, err)
			}
		}
		transcripts, _ := filepath.Glob(filepath.Join(r.world.Home, ".claude", "projects", "*", "*.jsonl"))
		if requests := r.mock.Requests(r.Name()); len(requests)+len(transcripts) > 0 {
			r.Errorf("the probe made %d requests and wrote %q", len(requests), transcripts)
		}
	})
}

// offline makes it an error for a client to try any host but this one.
func (r *rig) offline() []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.Errorf("the client tried %s", request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	r.Cleanup(proxy.Close)
	return []string{"HTTPS_PROXY=" + proxy.URL, "HTTP_PROXY=" + proxy.URL, "NO_PROXY=127.0.0.1"}
}

func TestRealCodexNamesItsAccountAndWindows(t *testing.T) {
	r := newRig(t, "codex")
	window := func(used, seconds int) string {
		return fmt.Sprintf(`{"used_percent": %d, "limit_window_seconds": %d, "reset_after_seconds": 60, "reset_at": 2000000000}`, used, seconds)
	}
	const open = `"allowed": true, "limit_reached": false`
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/api/codex/usage":
			_, _ = io.WriteString(w, `{"plan_type": "plus",
				"rate_limit": {`+open+`, "primary_window": `+window(42, 5*3600)+`, "secondary_window": `+window(7, 7*86400)+`},
				"additional_rate_limits": [{"limit_name": "GPT-5.3-Codex-Spark", "metered_feature": "codex_spark",
					"rate_limit": {`+open+`, "primary_window": `+window(100, 7*86400)+`}}]}`)
		case "/api/codex/accounts/check":
			_, _ = io.WriteString(w, `{"accounts": [{"id": "dummy", "structure": "personal", "plan_type": "plus",
				"workspace_backend_origin": "https://`+request.Host+`", "account_routing_override": "NO_CONSTRAINT"}]}`)
		default:
			http.NotFound(w, request)
		}
	}))
	defer service.Close()
	home := filepath.Join(r.world.Home, ".codex")
	config := strings.Replace(r.read(filepath.Join(home, "config.toml")), "env_key = 'MOCK_API_KEY'", "requires_openai_auth = true", 1)
	r.write(filepath.Join(home, "config.toml"), "chatgpt_base_url = '"+service.URL+"'\n"+config)
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"email": "ada@example.invalid", "exp": 4000000000,
		"https://api.openai.com/auth": {"chatgpt_plan_type": "plus", "chatgpt_account_id": "dummy", "chatgpt_user_id": "dummy"}}`)) + ".dummy"
	r.write(filepath.Join(home, "auth.json"), fmt.Sprintf(`{"auth_mode": "chatgpt", "last_refresh": %q,
		"tokens": {"id_token": %q, "access_token": %[2]q, "refresh_token": "dummy", "account_id": "dummy"}}`, time.Now().Format(time.RFC3339), token))
	r.login.Env = r.login.Env.With(r.offline()...)

	status, err := r.CheckLogin(t.Context(), r.login)
	if want := (client.LoginStatus{SignedIn: true, Account: "ada@example.invalid", Plan: "plus"}); status != want || err != nil {
		t.Errorf("got %+v (%v)", status, err)
	}
	reset := time.Unix(2000000000, 0).UTC()
	windows, err := r.ProbeUsage(t.Context(), r.login)
	if err != nil || !slices.Equal(windows, []client.Window{
		{Name: "5h", UsedPercent: 42, ResetsAt: reset}, {Name: "7d", UsedPercent: 7, ResetsAt: reset},
		{Name: "7d", UsedPercent: 100, ResetsAt: reset, Model: "gpt-5.3-codex-spark"},
	}) {
		t.Errorf("got %+v (%v)", windows, err)
	}
	if _, err := os.Stat(filepath.Join(home, "sessions")); err == nil || len(r.mock.Requests("codex")) > 0 {
		t.Error("the probe began a conversation")
	}
	service.Close()
	if windows, err := r.ProbeUsage(t.Context(), r.login); err == nil {
		t.Errorf("with no service it got %+v", windows)
	}
}

func standIn(t *testing.T, script string) client.Login {
	t.Helper()
	dir := t.TempDir()
	program := filepath.Join(dir, "client")
	if err := scratch.WriteProgram(program, "#!/bin/sh\n"+script+"\n"); err != nil {
		t.Fatal(err)
	}
	return client.Login{Program: program, Dir: dir, Env: environ.Env{"HOME=" + dir, "PATH=/usr/bin:/bin"}}
}

// Claude Code asks only its vendor's own host for these, so the answers here follow the shapes in its code.
func TestClaudesAccountAndWindows(t *testing.T) {
	c := both()["claude"]
	signedIn := standIn(t, `echo '{"loggedIn": true, "authMethod": "claude.ai", "email": "ada@example.invalid", "subscriptionType": "max"}'`)
	if got, err := c.CheckLogin(t.Context(), signedIn); got != (client.LoginStatus{SignedIn: true, Account: "ada@example.invalid", Plan: "max"}) {
		t.Errorf("got %+v (%v)", got, err)
	}
	const available = `"subtype":"success","response":{"rate_limits_available":true,"rate_limits":`
	for answer, want := range map[string]string{
		available + `{"five_hour":{"utilization":38.5,"resets_at":"2026-06-12T17:00:00.000+02:00"},"seven_day":{"utilization":null},` +
			`"seven_day_opus":{"utilization":0,"resets_at":null},"seven_day_sonnet":null,` +
			`"model_scoped":[{"display_name":"Fable 5","utilization":91,"resets_at":null}]}}`: "5h/=38.5@15:00 7d/fable=91@00:00 7d/opus=0@00:00 ",
		available + `null}`:                       "ask Claude Code for its usage: its service gave no reading",
		`"subtype":"error","error":"Unsupported"`: "ask Claude Code for its usage: Unsupported",
	} {
		login := standIn(t, `read -r request; echo noise; echo '{"type":"control_response","response":{"request_id":"usage",`+answer+`}}'; cat`)
		windows, err := c.ProbeUsage(t.Context(), login)
		var got strings.Builder
		for _, window := range windows {
			fmt.Fprintf(&got, "%s/%s=%v@%s ", window.Name, window.Model, window.UsedPercent, window.ResetsAt.Format("15:04"))
		}
		if err != nil {
			got.WriteString(err.Error())
		}
		if got.String() != want {
			t.Errorf("got %q, want %q", &got, want)
		}
	}
}

func TestAProbeEndsWithItsContextAndLeavesNoProcess(t *testing.T) {
	for name, c := range both() {
		login := standIn(t, "trap '' TERM; echo $$ >started; mv started pid; exec sleep 600")
		ctx, cancel := context.WithCancel(t.Context())
		path := filepath.Join(login.Dir, "pid")
		go func() {
			for _, err := os.Stat(path); err != nil && ctx.Err() == nil; _, err = os.Stat(path) {
				time.Sleep(10 * time.Millisecond)
			}
			cancel()
		}()
		_, err := c.ProbeUsage(ctx, login)
		pid, _ := strconv.Atoi(strings.TrimSpace((&rig{T: t}).read(path)))
		if !errors.Is(err, context.Canceled) || syscall.Kill(pid, 0) == nil {
			t.Errorf("%s: %v, with process %d", name, err, pid)
		}
		if _, err := c.ProbeUsage(t.Context(), standIn(t, "echo node: not found >&2; exit 127")); !strings.Contains(fmt.Sprint(err), "node: not found") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestGroksLogins(t *testing.T) {
	r, c := &rig{T: t}, grok.Client{}
	for printed, want := range map[string]client.LoginStatus{
		"You are not authenticated.": {Remedy: "run `grok login`"},
		"You are using XAI_API_KEY.": {SignedIn: true, Metered: true},
	} {
		if got, err := c.CheckLogin(t.Context(), standIn(t, "echo "+printed)); got != want || err != nil {
			t.Errorf("%s: got %+v (%v)", printed, got, err)
		}
	}
	from, to := t.TempDir(), t.TempDir()
	r.write(filepath.Join(from, "auth.json"), "SECRET")
	r.write(filepath.Join(from, "config.toml"), "[model.mine]\nbase_url = 'shared'\napi_key = 'SECRET'\n")
	r.must(c.ShareHome(client.Login{Env: c.HomeEnv(from)}, to))
	if text := r.textUnder(to); strings.Contains(text, "SECRET") || !strings.Contains(text, "'shared'") {
		t.Errorf("the second home has %s", text)
	}

	session := filepath.Join("sessions", "%2Fshop", "42")
	conversation := client.ConversationSeen{ID: "11111111-2222-4333-8444-555555555555", Transcript: r.write(filepath.Join(from, session, "updates.jsonl"), "a\nb\n")}
	r.write(filepath.Join(from, session, "chat_history.jsonl"), "history\n")
	for _, each := range []struct{ there, want string }{
		{"a\n", "history\na\nb\n"},
		{"a\nits own way\n", "history\na\nb\na\nits own way\n"}, // kept beside the new copy
	} {
		older := r.write(filepath.Join(to, session, "updates.jsonl"), each.there)
		carried, err := c.Carry(conversation, client.Login{Env: c.HomeEnv(to)})
		if got := r.textUnder(filepath.Join(to, session)); got != each.want || carried.Transcript != older || err != nil {
			t.Errorf("over %q it left %q as %+v (%v)", each.there, got, carried, err)
		}
	}
}
