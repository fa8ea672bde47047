package clients_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
)

func headlessNamed(name string) client.Headless {
	named, _ := clients.Named(name)
	return named.(client.Headless)
}

func jobRequest(t *testing.T) client.JobRequest {
	t.Helper()
	root := t.TempDir()
	login := client.Login{Env: environ.Env{"HOME=" + root, "USERPROFILE=" + root, "GEMINI_CLI_TRUST_WORKSPACE=true"}, Dir: root}
	return client.JobRequest{Login: login, Scratch: root, Prompt: "--yolo"}
}

func verdict(result client.Result) string {
	switch {
	case result.Failure != nil && !result.Finished && !result.Budget:
		return string(result.Failure.Class)
	case result.Failure != nil:
		return "contradictory"
	case result.Budget:
		return "budget"
	case result.Finished:
		return "finished"
	}
	return "nothing"
}

func TestHeadlessOutput(t *testing.T) {
	const signIn = "To sign in, open this URL in your browser"
	for _, each := range []struct {
		name, sample string
		exit         int
		stderr, want string
	}{
		{"claude", "done", 0, "API Error: 529 Overloaded", "finished"},
		{"claude", "wall", 1, "", "wall"},
		{"claude", "auth", 0, "", "auth"},
		{"claude", "busy", 1, "", "transient"},
		{"claude", "turns", 1, "", "budget"},
		{"claude", "cost", 1, "", "budget"},
		{"claude", "", 1, "error: unknown option '--x'", "other"},
		{"codex", "done", 0, "", "finished"},
		{"codex", "wall", 1, "", "wall"},
		{"codex", "auth", 1, "", "auth"},
		{"codex", "busy", 1, "", "transient"},
		{"codex", "", 0, "", "nothing"},
		{"gemini", "done", 0, "", "finished"},
		{"gemini", "wall", 173, "", "wall"},
		{"gemini", "", 41, "When using Gemini API, you must specify the GEMINI_API_KEY environment variable.", "auth"},
		{"gemini", "", 53, "", "budget"},
		{"pi", "done", 0, "", "finished"},
		{"pi", "wall", 0, "", "wall"},
		{"pi", "", 1, "No API key found for openai.", "auth"},
		{"grok", "done", 0, "", "finished"},
		{"grok", "wall", 1, "", "wall"},
		{"grok", "402", 1, "", "wall"},
		{"grok", "auth", 1, "", "auth"},
		{"grok", "busy", 1, "", "transient"},
		{"grok", "turns", 1, "", "budget"},
		{"grok", "cancelled", 0, "", "other"},
		{"grok", "cancelled", 0, signIn, "auth"},
		{"agy", "done", 0, "", "finished"},
	} {
		output := []byte("not JSON\n[1]\n{\"type\":\"result\",\n\n")
		if each.sample != "" {
			sample, err := os.ReadFile(filepath.Join("../../../fixtures/samples", each.name, "headless-"+each.sample+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			output = slices.Concat(output, []byte("\ufeff"), bytes.ReplaceAll(sample, []byte("\n"), []byte("\r\n")), output)
		}
		var result client.Result
		var log []client.Turn
		headless := headlessNamed(each.name)
		for line := range bytes.Lines(output) {
			log = append(log, headless.ReadOutput(&result, line, time.Now(), time.UTC)...)
		}
		headless.Conclude(&result, jobRequest(t), each.exit, each.stderr, time.Now())
		if verdict(result) != each.want || (result.Conversation.ID == "") != (each.sample == "") {
			t.Errorf("%+v: got %+v, failure %+v", each, result, result.Failure)
		}
		reply := client.Turn{Role: "assistant", Text: "You've hit your usage limit. That is what the page now says."}
		if each.sample == "done" && (result.Message != reply.Text || log[0].Role != "tool" || log[len(log)-1] != reply) {
			t.Errorf("%s: the message is %q, and the log %q", each.name, result.Message, log)
		}
		if each.name == "claude" && each.sample == "wall" && (len(result.Windows) != 2 || result.Windows[0].UsedPercent != 100) {
			t.Errorf("the windows at a wall are %+v", result.Windows)
		}
	}
}

func TestHeadlessAgyFindsAWallInItsLog(t *testing.T) {
	request, result := jobRequest(t), client.Result{Finished: true}
	log, err := os.ReadFile("../../../fixtures/samples/agy/cli.txt")
	if err == nil {
		err = files.Replace(filepath.Join(request.Scratch, "agy.log"), log)
	}
	headlessNamed("agy").Conclude(&result, request, 0, "", time.Now())
	if err != nil || verdict(result) != "wall" || result.Failure.ResetsAt.IsZero() || result.Conversation.ID == "" || result.Conversation.Transcript == "" {
		t.Errorf("got %+v, failure %+v (%v)", result, result.Failure, err)
	}
}

func TestHeadlessModes(t *testing.T) {
	// These are what the levels read-only, ask, edit and auto come to, and then no level.
	for name, want := range map[string]string{
		"claude": "read-only ask edit auto edit",
		"codex":  "read-only read-only edit edit edit",
		"gemini": "read-only ask edit edit edit",
		"pi":     "read-only read-only edit edit edit",
		"grok":   "read-only ask edit auto edit",
		"agy":    "refused ask edit edit edit",
	} {
		headless, base := headlessNamed(name), jobRequest(t)
		try := func(mode string, level client.Level, args ...string) string {
			request := base
			request.Mode, request.Level, request.Args = mode, level, args
			job, err := headless.Job(request)
			if err != nil {
				return map[fault.Kind]string{fault.Refused: "refused", fault.Usage: "usage"}[fault.KindOf(err)]
			}
			if err := client.RefuseBypass(job.Args); err != nil {
				t.Errorf("%s: the prompt became a flag: %v", name, err)
			}
			return string(job.Level)
		}
		got := []string{try("", client.LevelReadOnly), try("", client.LevelAsk), try("", client.LevelEdit), try("", client.LevelAuto), try("", "")}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
		got = []string{
			try(strings.ToUpper(headless.Modes()[0]), client.LevelReadOnly), try("careful", ""), try("", "careful"),
			try("bypassPermissions", ""), try("", "", "--YOLO=true"),
		}
		if want := "edit usage usage refused refused"; strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
	}
}

func TestHeadlessGeminiRefusesAnUntrustedFolder(t *testing.T) {
	request := jobRequest(t)
	request.Login.Env = request.Login.Env.Without("GEMINI_CLI_TRUST_WORKSPACE")
	if _, err := headlessNamed("gemini").Job(request); err == nil || !strings.Contains(err.Error(), "belay trust") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestHeadlessGeminiLosesNoneOfTheUsersPolicies(t *testing.T) {
	request := jobRequest(t)
	request.Login.Dir = t.TempDir()
	try := func(own string) (string, error) {
		for dir, path := range map[string]string{request.Login.Env.UserHome(): own, request.Login.Dir: "shop.toml"} {
			if err := files.Replace(filepath.Join(dir, ".gemini", "settings.json"), []byte(`{"policyPaths": ["`+path+`"]}`)); err != nil {
				t.Fatal(err)
			}
		}
		job, err := headlessNamed("gemini").Job(request)
		return strings.Join(job.Args, " "), err
	}
	if args, err := try("mine.toml"); err != nil || !strings.Contains(args, "shop.toml,mine.toml") {
		t.Errorf("got %s (%v)", args, err)
	}
	if args, err := try("a,b.toml"); fault.KindOf(err) != fault.Refused {
		t.Errorf("a path that the flag would split: got %s (%v)", args, err)
	}
}
