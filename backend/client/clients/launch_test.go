package clients_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
)

func TestInteractive(t *testing.T) {
	for line, want := range map[string]bool{
		"claude": true, "claude fix": true, "claude -c": true, "claude --resume": true, "claude --model mcp": true,
		"claude -r doctor": true, "claude --add-dir a mcp": true, "claude --append-system-prompt -p": true,
		"claude -p hi": false, "claude hi --print": false, "claude --version": false, "claude mcp list": false,
		"claude --model opus doctor": false, "claude --model=opus doctor": false, "claude --bg hi": false,
		"codex": true, "codex fix": true, "codex resume --last": true, "codex fork": true, "codex -p exec": true,
		"codex -- exec": true, "codex exec hi": false, "codex -m o3 e hi": false, "codex -mo3 login": false,
		"codex resume --help": false, "codex -V": false,
	} {
		words := strings.Fields(line)
		if got := both()[words[0]].Interactive(words[1:]); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func launchRequest(t *testing.T, args ...string) client.LaunchRequest {
	t.Helper()
	login := client.Login{Dir: t.TempDir(), Env: environ.Env{"HOME=" + t.TempDir(), "USERPROFILE=" + t.TempDir()}}
	return client.LaunchRequest{Login: login, Args: args, Belay: "/bin/belay", Scratch: t.TempDir()}
}

func TestLaunchArguments(t *testing.T) {
	for _, each := range []struct {
		line, prompt string
		level        client.Level
		want         string
		wantLevel    client.Level
	}{
		{"claude --model opus hi", "", "", "--model opus hi", ""},
		{"claude --mcp-config a b", "do it", "ask", "--permission-mode default --mcp-config a b -- do it", "ask"},
		{"claude --permission-mode=plan", "", "auto", "--permission-mode=plan", "read-only"},
		{"claude --permission-mode dontAsk", "", "", "--permission-mode dontAsk", "ask"},
		{"claude --dangerously-skip-permissions", "", "ask", "--dangerously-skip-permissions", "auto"},
		{"claude", "", "unheard-of", "--permission-mode default", "ask"},
		{"claude", "doctor", "", "-- Task: doctor", ""},
		{"claude", " \n/clear all", "", "-- Task: /clear all", ""},
		{"claude first -c", "then this", "", "-c -- first\n\nthen this", ""},
		{"codex", "", "", "", ""},
		{"codex", "do it", "read-only", "--sandbox read-only --ask-for-approval never -- do it", "read-only"},
		{"codex", "", "auto", "--sandbox workspace-write --ask-for-approval on-request", "edit"},
		{"codex -anever", "", "ask", "-anever --sandbox read-only", "read-only"},
		{"codex --config sandbox_mode=read-only", "", "edit", "--config sandbox_mode=read-only --ask-for-approval on-request", "ask"},
		{"codex --yolo", "", "ask", "--yolo", "auto"},
		{"codex resume 42", "go on", "", "resume 42 -- go on", ""},
		{"codex --no-daemon -- -x", "", "", "-- -x", ""},
	} {
		words := strings.Fields(each.line)
		request := launchRequest(t, words[1:]...)
		request.Prompt, request.Level = each.prompt, each.level
		launch, err := both()[words[0]].Launch(request)
		if err != nil {
			t.Fatal(err)
		}
		if got := withoutPlumbing(t, words[0], launch.Args); got != each.want || launch.Level != each.wantLevel {
			t.Errorf("%s: got %q at %q, want %q at %q", each.line, got, launch.Level, each.want, each.wantLevel)
		}
	}
}

// withoutPlumbing drops what every launch of a client has, and fails if that is missing.
func withoutPlumbing(t *testing.T, name string, args []string) string {
	t.Helper()
	for _, plumbing := range map[string][]string{"claude": {"--settings"}, "codex": {"-c", "-c", "--no-daemon"}}[name] {
		at := slices.Index(args, plumbing)
		if at < 0 {
			t.Fatalf("%q lacks %s", args, plumbing)
		}
		if args = slices.Delete(args, at, at+1); plumbing != "--no-daemon" {
			args = slices.Delete(args, at, at+1)
		}
	}
	return strings.Join(args, " ")
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for line, cause := range map[string]string{
		"claude --settings missing.json":         "missing.json",
		`claude --settings {"hooks":`:            "not a valid JSON object",
		`claude --settings {"hooks":{"Stop":1}}`: "hooks.Stop",
		"codex -c hooks.Stop=oops":               "hooks.Stop",
		"codex resume":                           "--last",
	} {
		words := strings.Fields(line)
		request := launchRequest(t, words[1:]...)
		request.Prompt = "go on"
		if _, err := both()[words[0]].Launch(request); fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestTheUsersStatusLineIsFoundInClaudesOrder(t *testing.T) {
	statusLine := func(command string) string {
		return `{"statusLine": {"type": "command", "command": "` + command + `", "padding": 2}}`
	}
	request := launchRequest(t)
	root := request.Login.Dir
	request.Login.Dir = filepath.Join(root, "web")
	expect := func(want string, args ...string) []byte {
		t.Helper()
		request.Args = args
		launch, err := both()["claude"].Launch(request)
		if err != nil || !slices.Equal(launch.Env, []string{environ.StatusLineVar + "=" + want}) {
			t.Fatalf("got %q (%v), want %q", launch.Env, err, want)
		}
		settings, err := os.ReadFile(launch.Args[1])
		if err != nil {
			t.Fatal(err)
		}
		return settings
	}
	expect("")
	for _, file := range []struct{ path, content, want string }{
		{filepath.Join(root, ".git", "HEAD"), "", ""},
		{filepath.Join(request.Login.Env.UserHome(), ".claude", "settings.json"), "\ufeff" + statusLine("user") + "\r\n", "user"},
		{filepath.Join(root, ".claude", "settings.json"), statusLine("another folder's"), "user"},
		{filepath.Join(root, "web", ".claude", "settings.json"), statusLine("project"), "project"},
		{filepath.Join(root, "web", ".claude", "settings.local.json"), statusLine("local"), "local"},
		{filepath.Join(root, ".claude", "settings.local.json"), statusLine("repository"), "repository"},
	} {
		if err := files.Replace(file.path, []byte(file.content)); err != nil {
			t.Fatal(err)
		}
		expect(file.want)
	}
	expect("project", "--setting-sources", "user,project")
	expect("", "--settings", statusLine("/bin/belay statusline"))
	merged := gjson.GetBytes(expect("flag", "--settings", statusLine("lost"), "--settings="+statusLine("flag")), "statusLine")
	if merged.Get("command").Str != "/bin/belay statusline" || merged.Get("padding").Int() != 2 {
		t.Errorf("the status line is %s", merged.Raw)
	}
}

func TestResumingArguments(t *testing.T) {
	for line, want := range map[string]string{
		"claude -c --model opus --permission-mode=plan --add-dir a b --verbose fix":      "--model=m --resume=42 --add-dir a b --verbose",
		"claude -w tree --session-id 7 --dangerously-skip-permissions --agent a -- -fix": "--model=m --resume=42 --agent a",
		"codex fork --last -mo3 -c model=o3 -c tui.x=1 -s read-only --search -- fix":     "resume 42 --cd DIR -c tui.x=1 --search --model=m",
		"codex -C web --config approval_policy=never --yolo -p fast fix -i a.png":        "resume 42 -C web -p fast --model=m",
	} {
		words := strings.Fields(line)
		c := both()[words[0]]
		request := launchRequest(t, c.LastingArgs(words[1:])...)
		request.Resume.ID, request.Model = "42", "m"
		launch, err := c.Launch(request)
		got := strings.ReplaceAll(strings.Join(launch.Args, " "), request.Login.Dir, "DIR")
		plumbing := regexp.MustCompile(`^--settings \S+ | -c hooks=.*`)
		if got = plumbing.ReplaceAllString(got, ""); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", line, got, err, want)
		}
	}
}

func TestArgumentsThatKeepTheFolder(t *testing.T) {
	for line, want := range map[string]bool{
		"claude -c": true, "claude --resume=42": true, "claude -w": true, "claude --session-id 42": false, "claude -- --resume": false,
		"codex resume --last": true, "codex -m o3 fork": true, "codex -c a=b": false, "codex -m resume": false,
		"gemini -r latest": true, "gemini -m x": false, "pi --session a": true, "pi --no-session": false,
		"agy --conversation 1": true, "agy": false, "grok -r": true, "grok -s 1": false,
	} {
		words := strings.Fields(line)
		c, _ := clients.Named(words[0])
		if resumer, _ := c.(client.Resumer); resumer.KeepsFolder(words[1:]) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestTheUsersModelWins(t *testing.T) {
	for _, line := range []string{"claude --model=opus", "codex -mo3", "codex -c model=o3"} {
		words := strings.Fields(line)
		request := launchRequest(t, words[1:]...)
		request.Model = "other"
		if launch, err := both()[words[0]].Launch(request); err != nil || slices.Contains(launch.Args, "--model=other") {
			t.Errorf("%s: got %q (%v)", line, launch.Args, err)
		}
	}
}

func TestLaunchesWithNoHooks(t *testing.T) {
	const id = "11111111-2222-4333-8444-555555555555"
	for _, each := range []struct {
		line, agySettings string
		level             client.Level
		want              string
	}{
		{"agy -i first", "", "edit", "--mode accept-edits --log-file SCRATCH/agy.log --model m -i first\n\ngo on: SCRATCH/agy.log"},
		{"agy --log-file own.log --model=x", "", "ask", "-i go on --log-file own.log --model=x: /my shöp+1/own.log"},
		{"agy", `{"agentMode": "accept-edits"}`, "ask", "--mode plan --log-file SCRATCH/agy.log --model m -i go on: SCRATCH/agy.log"},
		{"agy", `{"toolPermission": "always-proceed"}`, "edit", "refused"},
		{"grok", "", "read-only", "--permission-mode default --deny Edit --deny Write --deny Bash --session-id ID --model=m -- go on: " +
			"/g/sessions/%2Fmy%20sh%C3%B6p%2B1/ID/updates.jsonl"},
		{"grok -r " + id + " --cwd /web -mx", "", "", "-r ID --cwd /web -mx -- go on: /g/sessions/%2Fweb/ID/updates.jsonl"},
		{"grok -c", "", "", "--model=m -c -- go on: "},
	} {
		words := strings.Fields(each.line)
		request := launchRequest(t, words[1:]...)
		request.Prompt, request.Level, request.Model = "go on", each.level, "m"
		request.Login.Dir, request.Login.Env = "/my shöp+1", request.Login.Env.With("GROK_HOME=/g")
		settings := filepath.Join(request.Login.Env.UserHome(), ".gemini", "antigravity-cli", "settings.json")
		if err := files.Replace(settings, []byte(each.agySettings)); err != nil {
			t.Fatal(err)
		}
		launch, err := implementers[client.Terminal]()[words[0]].Launch(request)
		got := strings.ReplaceAll(strings.Join(launch.Args, " ")+": "+launch.Transcript, request.Scratch, "SCRATCH")
		if err != nil && fault.KindOf(err) == fault.Refused {
			got = "refused"
		}
		if got = regexp.MustCompile(`\w{8}(?:-\w{4}){3}-\w{12}`).ReplaceAllString(got, "ID"); got != each.want {
			t.Errorf("%s: got %q (%v), want %q", each.line, got, err, each.want)
		}
	}
}
