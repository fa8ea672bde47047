package clients_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/client/gemini"
	"belay/backend/client/pi"
	"belay/backend/fault"
	"belay/backend/files"
)

func TestGeminiAndPiErrors(t *testing.T) {
	now := time.Date(2026, 6, 12, 12, 0, 0, 0, time.UTC)
	const quota = "You exceeded your current quota, please check your plan and billing details."
	// Each text is followed by its class, and for a wall its model and reset.
	for name, cases := range map[string][][2]string{
		"gemini": {
			{"│ Usage limit reached for all Pro models. │\n│ Access resets at 3:00 PM UTC. │", "wall pro 15:00"},
			{"Usage limit reached for gemini-2.5-flash.\nAccess resets at 8:30 PM GMT+5:30.", "wall gemini-2.5-flash 15:00"},
			{"Usage limit reached for all Pro models.\nAccess resets at 12:00 PM UTC.", "wall pro 12:00"},
			{"We are currently experiencing high demand for all Pro models.\nWe apologize.\nAccess resets at 3:00 PM UTC.", "wall pro 15:00"},
			{"✕ [API Error: You have exhausted your capacity on this model. Your quota will reset after 3h0m0s.]", "wall 15:00"},
			{"TerminalQuotaError: Quota exhausted for this model. It resets in 20s.", "wall 12:00"},
			{"[API Error: " + quota + "\n* Quota exceeded for metric: requests_per_day, limit: 50\nPlease retry in 34.5s.]", "wall"},
			{"[API Error: Quota exceeded for quota metric 'Requests' and limit 'Requests per day per user']", "wall"},
			{"⚡ You have reached your daily gemini-2.5-pro quota limit.", "wall gemini-2.5-pro"},
			{"[API Error: " + quota + "\nPlease retry in 34.5s.]", "transient"},
			{"[API Error: You have exhausted your capacity on this model. Your quota will reset after 5s.]", "transient"},
			{"[API Error: Quota exceeded for quota metric 'Requests' and limit 'Requests per minute']", "transient"},
			{"[API Error: Resource has been exhausted (e.g. check quota).]\nPlease wait and try again later.", "transient"},
			{"[API Error: No capacity available for model gemini-2.5-pro on the server]", "transient"},
			{"We are currently experiencing high demand.\nWe apologize and appreciate your patience.", "transient"},
			{"ℹ Switched to fallback model gemini-2.5-flash", "warning"},
			{"[API Error: API key not valid. Please pass a valid API key.]", "auth"},
			{"[API Error: The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).]", "context"},
			{"✦ It prints:\n  Usage limit reached for all Pro models.", "other"},
			{"> Usage limit reached for all Pro models, what now?", "other"},
		},
		"pi": {
			{"Error: Retry failed after 3 attempts: 429 The usage limit has been\n reached", "wall"},
			{"You have hit your ChatGPT usage limit (plus plan). Try again in ~180 min.", "wall 15:00"},
			{`Codex error: {"type":"error","error":{"type":"usage_limit_reached","resets_in_seconds":10800}}`, "wall 15:00"},
			{`400 {"type":"error","error":{"type":"invalid_request_error","message":"You're out of extra usage."}}`, "wall"},
			{`400 {"type":"error","error":{"message":"Your credit balance is too low to access the Anthropic API."}}`, "wall"},
			{"429 " + quota, "wall"},
			{"402 Insufficient credits. Add more using the settings page", "wall"},
			{"429 " + quota + " Please retry in 20s.", "transient"},
			{"You have hit your ChatGPT usage limit.", "transient"},
			{"Error: Retry failed after 3 attempts: 429 Too many requests, slow down.", "transient"},
			{`429 {"type":"error","error":{"type":"rate_limit_error","message":"This request would exceed your account's rate limit."}}`, "transient"},
			{"Error: 429 The usage limit has been reached\n⠼ Retrying (1/3) in 2s... (escape to cancel)", "transient"},
			{"Connection error.", "transient"},
			{"401 Incorrect API key provided.", "auth"},
			{"400 prompt is too long: 213462 tokens > 200000 maximum", "context"},
			{`The test expects "The usage limit has been reached".`, "other"},
		},
	} {
		for _, each := range cases {
			failure := implementers[client.ErrorClassifier]()[name].ClassifyError(each[0], now)
			got := strings.TrimSpace(string(failure.Class) + " " + failure.Model)
			if !failure.ResetsAt.IsZero() {
				got += failure.ResetsAt.Format(" 15:04")
			}
			if got != each[1] {
				t.Errorf("%s %q: got %s, want %s", name, each[0], got, each[1])
			}
		}
	}
}

// homeWith is a login whose home holds these files, given as a path and its content in turn.
func homeWith(t *testing.T, pathsAndContents ...string) client.Login {
	t.Helper()
	login := launchRequest(t).Login
	for i := 0; i < len(pathsAndContents); i += 2 {
		if err := files.Replace(filepath.Join(login.Env.UserHome(), pathsAndContents[i]), []byte(pathsAndContents[i+1])); err != nil {
			t.Fatal(err)
		}
	}
	return login
}

const (
	geminiSettings = ".gemini/settings.json"
	geminiTrust    = ".gemini/trustedFolders.json"
	piSettings     = ".pi/agent/settings.json"
	piAuth         = ".pi/agent/auth.json"
)

func geminiAuth(kind string) string {
	return "\ufeff// Mine\r\n" + `{"security": {"auth": {"selectedType": "` + kind + `"}}, "ui": {"theme": "GitHub"}}`
}

func TestGeminiAndPiLogins(t *testing.T) {
	const secret = `{"provider": "secret"}`
	for _, each := range []struct {
		client, env, want string
		files             []string
	}{
		{"gemini", "GEMINI_API_KEY=k", "out", nil},
		{"gemini", "", "out", []string{geminiSettings, geminiAuth("oauth-personal")}},
		{"gemini", "", "in", []string{geminiSettings, geminiAuth("oauth-personal"), ".gemini/oauth_creds.json", secret}},
		{"gemini", "", "out", []string{geminiSettings, geminiAuth("gemini-api-key")}},
		{"gemini", "GEMINI_API_KEY=k", "metered", []string{geminiSettings, geminiAuth("gemini-api-key")}},
		{"gemini", "GEMINI_API_KEY=k GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:1", "in", []string{geminiSettings, geminiAuth("gemini-api-key")}},
		{"pi", "", "out", []string{piAuth, "{}"}},
		{"pi", "OPENAI_API_KEY=k", "metered", nil},
		{"pi", "OPENAI_API_KEY=k", "in", []string{piAuth, secret, piSettings, `{"defaultProvider": "openai-codex"}`}},
		{"pi", "", "metered", []string{piAuth, secret, piSettings, `{"defaultProvider": "anthropic"}`}},
		{"pi", "OPENAI_API_KEY=k", "metered", []string{piSettings, `{"defaultProvider": "openai-codex"}`}},
		{"pi", "OPENAI_API_KEY=k", "in", []string{
			piSettings, `{"defaultProvider": "own"}`, ".pi/agent/models.json", `{"providers": {"own": {"baseUrl": "http://127.0.0.1:1", "apiKey": "K"}}}`,
		}},
	} {
		login := homeWith(t, each.files...)
		login.Env = login.Env.With(strings.Fields(each.env)...)
		status, err := implementers[client.Terminal]()[each.client].CheckLogin(t.Context(), login)
		if err != nil || status.SignedIn != (each.want != "out") || status.Metered != (each.want == "metered") || status.SignedIn == (status.Remedy != "") {
			t.Errorf("%+v: got %+v (%v)", each, status, err)
		}
	}
}

func TestASecondGeminiOrPiHomeHasNoCredentials(t *testing.T) {
	login := homeWith(t, geminiSettings, geminiAuth("oauth-personal"), ".gemini/oauth_creds.json", "secret", ".gemini/.env", "secret",
		".gemini/skills/a/SKILL.md", "shared", piSettings, `{"theme": "GitHub"}`, piAuth, `{"provider": "secret"}`,
		".pi/agent/models.json", "secret", ".pi/agent/skills/a/SKILL.md", "shared")
	for name, inner := range map[string]string{"gemini": ".gemini", "pi": ""} {
		dir := t.TempDir()
		if err := implementers[client.MultiLogin]()[name].ShareHome(login, dir); err != nil {
			t.Fatal(err)
		}
		var all []byte
		for _, path := range append(filesUnder(t, dir), filepath.Join(dir, inner, "skills", "a", "SKILL.md")) {
			content, _ := os.ReadFile(path) // A link to a folder has none.
			all = append(all, content...)
		}
		held := string(all)
		if !strings.Contains(held, "GitHub") || !strings.Contains(held, "shared") || strings.Contains(held, "secret") || strings.Contains(held, "oauth") {
			t.Errorf("%s's second home holds %s", name, held)
		}
	}
}

func TestGeminisLongestTrustRuleWins(t *testing.T) {
	root := t.TempDir()
	rules := fmt.Sprintf(`{%q: "TRUST_PARENT", %q: "DO_NOT_TRUST"}`, filepath.Join(root, "a", "b"), filepath.Join(root, "a", "refused"))
	login := homeWith(t, geminiTrust, rules)
	for _, each := range []struct {
		dir           string
		before, after bool
	}{{"ab", false, true}, {"a/other", true, true}, {"a/refused/inner", false, false}} {
		login.Dir = filepath.Join(root, each.dir)
		if err := os.MkdirAll(login.Dir, 0o700); err != nil {
			t.Fatal(err)
		}
		before, _ := gemini.Client{}.Trusts(login)
		err := gemini.Client{}.Trust(login)
		after, _ := gemini.Client{}.Trusts(login)
		if before != each.before || after != each.after || (err == nil) != after {
			t.Errorf("%s: %v, then %v (%v)", each.dir, before, after, err)
		}
	}
	if err := (gemini.Client{}).Trust(homeWith(t, geminiTrust, "{broken")); err == nil {
		t.Error("a broken file was replaced")
	}
}

func TestGeminiAndPiLaunches(t *testing.T) {
	for _, each := range []struct {
		line  string
		level client.Level
		want  string
	}{
		{"gemini", "", "ask: --model big --prompt-interactive Go on"},
		{"gemini -y -m small fix it", "ask", "auto: -y -m small --prompt-interactive fix it\n\nGo on"},
		{"gemini --approval-mode=plan -i first", "auto", "read-only: --model big --approval-mode=plan --prompt-interactive first\n\nGo on"},
		{"pi --plan", "", "auto: --model big Go on --plan"},
		{"pi --model small", "read-only", "read-only: --tools read,grep,find,ls Go on --model small"},
		{"pi -t read,ls", "auto", "read-only: --model big Go on -t read,ls"},
	} {
		words := strings.Fields(each.line)
		request := launchRequest(t, words[1:]...)
		request.Level, request.Model, request.Prompt = each.level, "big", "Go on"
		launch, err := implementers[client.Terminal]()[words[0]].Launch(request)
		args := strings.TrimPrefix(strings.Join(launch.Args, " "), "--extension "+filepath.Join(request.Scratch, "belay.js")+" ")
		if got := string(launch.Level) + ": " + args; err != nil || got != each.want {
			t.Errorf("%s: got %q (%v), want %q", each.line, got, err, each.want)
		}
	}
	if args := (pi.Client{}).LastingArgs(strings.Fields("-c --preset work -t read @a.md fix")); strings.Join(args, " ") != "--preset work -t read" {
		t.Errorf("Pi keeps %q", args)
	}
	request := launchRequest(t)
	request.Login, request.Level = homeWith(t, geminiSettings, `{"general": {"plan": {"enabled": false}}}`), client.LevelReadOnly
	if _, err := (gemini.Client{}).Launch(request); fault.KindOf(err) != fault.Refused {
		t.Errorf("read-only without plan mode: %v", err)
	}
}

func TestGeminiAndPiDigestsLeaveOutWhatWasTakenBack(t *testing.T) {
	for name, each := range map[string]struct{ sample, added, want string }{
		"gemini": {
			"chat.jsonl",
			`{"$rewindTo":"337a43e7-62c7-49c4-b2f3-caa57747220d"}` + "\n" +
				`{"id":"z","type":"user","content":[{"text":"mail ada\\@example.com"},{"text":"<hook_context>A hook's</hook_context>"}]}`,
			"what does the limit message say?\nquote it|add a cart page|mail ada@example.com",
		},
		"pi": {
			"session.jsonl",
			`{"type":"message","id":"z","parentId":"af45797e","message":{"role":"user","content":"<skill name=\"audit\" location=\"a\">\nLong\n</skill>\n\nthe cart"}}`,
			"add a cart page|create cart.txt|/skill:audit the cart",
		},
	} {
		login := homeWith(t, "t.jsonl", string(readFixture(t, "samples", name, each.sample))+each.added+"\n")
		conversation := client.ConversationSeen{Transcript: filepath.Join(login.Env.UserHome(), "t.jsonl")}
		digest, err := implementers[client.TranscriptReader]()[name].Digest(login, conversation)
		if got := strings.Join(digest.Prompts, "|"); err != nil || got != each.want || digest.OpenTools != nil {
			t.Errorf("%s: got %q and %q (%v)", name, got, digest.OpenTools, err)
		}
	}
}

func TestGeminiAnswersNoFailedTurnAndNoToolThatMayBeASubagents(t *testing.T) {
	var moments []client.Moment
	for line := range strings.Lines(string(readFixture(t, "samples", "gemini", "hooks.jsonl"))) {
		if moment := (gemini.Client{}).HookMoment([]byte(line)); moment != client.NoMoment {
			moments = append(moments, moment)
		}
	}
	if len(moments) != 1 || moments[0] != client.TurnEnd {
		t.Errorf("a good turn, a tool and a failed turn have the moments %q", moments)
	}
}
