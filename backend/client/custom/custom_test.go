package custom

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/fault"
)

func read(source string) (*Client, error) {
	return Folder{Reserved: []string{"claude"}}.Read(strings.NewReader(source), "muse.json")
}

func mustRead(t *testing.T, source string) *Client {
	t.Helper()
	c, err := read(source)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

const muse = "\ufeff\r\n" + `{"bin": "muse", "homepage": {"unknown": 1}, "forbiddenFlags": ["--unsafe", "huge"],
	"args": ["run", ["--model", "{{ model }}"], ["--turns={{maxTurns}}"], "{{resume}}", "--mode={{mode}}", "{{prompt}}"],
	"modes": {"default": "auto", "allowed": ["readonly", "auto"]}}`

func TestArguments(t *testing.T) {
	c := mustRead(t, muse)
	for want, request := range map[string]client.JobRequest{
		"run||--mode=auto|a {{model}} $(b)":                 {Prompt: "a {{model}} $(b)"},
		"run||--mode=readonly|Task: --yolo":                 {Prompt: "--yolo", Level: client.LevelReadOnly},
		"run|--model|m|--turns=3|id|--mode=readonly|do it!": {Prompt: "do it!", Model: "m", MaxTurns: 3, Mode: "ReadOnly", Resume: client.ConversationSeen{ID: "id"}},
	} {
		if job, err := c.Job(request); err != nil || strings.Join(job.Args, "|") != want {
			t.Errorf("%q, %v; want %s", job.Args, err, want)
		}
	}
	for want, request := range map[string]client.JobRequest{
		"bypasses":         {Mode: "bypassPermissions"},
		"has no mode":      {Mode: "fast"},
		"forbiddenFlags":   {Model: "huge"},
		"read as a flag":   {Model: "--other"},
		"too long":         {Prompt: strings.Repeat("a ", 1<<16)},
		"is a batch file,": {Prompt: "a & b", Login: client.Login{Program: "muse.CMD"}},
	} {
		if _, err := c.Job(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v; want %s", err, want)
		}
	}
	assembled := mustRead(t, `{"bin": "m", "stdin": "pipe", "args": ["--{{mode}}"], "modes": {"allowed": ["dangerously-skip-permissions"]}}`)
	if _, err := assembled.Job(client.JobRequest{}); fault.KindOf(err) != fault.Refused {
		t.Errorf("a flag that was put together at run time: %v", err)
	}
	if !slices.Equal(c.Modes(), []string{"auto", "readonly"}) {
		t.Error(c.Modes())
	}
}

func TestBrokenSpecs(t *testing.T) {
	const ok = `"bin": "m", "stdin": "pipe", "args": []`
	for source, want := range map[string]string{
		"":                                     "line 1 is not JSON",
		"{\n\n,}":                              "line 3 is not JSON",
		`[]`:                                   "a JSON object",
		`{"bin": 3}`:                           `"bin" cannot be a JSON number`,
		`{"bin": "a | b", "args": []}`:         "no shell",
		`{"bin": "m"}`:                         `"args" must be`,
		`{"bin": "m", "args": ["x"]}`:          "nothing carries the prompt",
		`{"bin": "m", "args": [[["x"]]]}`:      "args[0] must be",
		`{"bin": "m", "args": ["{{task}}"]}`:   "no placeholder {{task}}",
		`{"bin": "m", "args": [["--yolo=1"]]}`: "bypasses permissions",
		`{"name": "Claude", ` + ok + `}`:       "built-in",
		`{"name": "../x", ` + ok + `}`:         "cannot be a client's name",
		`{"modes": {"allowed": ["danger-full-access"]}, ` + ok + `}`: "bypasses permissions",
		`{"modes": {"default": "x"}, ` + ok + `}`:                    "default mode",
		`{"result": {"format": "xml"}, ` + ok + `}`:                  "result.format",
		strings.Repeat(" ", sizeLimit) + `{` + ok + `}`:              "at most",
	} {
		if _, err := read(source); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "muse.json") {
			t.Errorf("%.80s: %v; want %s", source, err, want)
		}
	}
}

func TestResults(t *testing.T) {
	type seen struct {
		id, message string
		class       client.Class
		finished    bool
	}
	for _, c := range []struct {
		format, stdout, stderr string
		code                   int
		want                   seen
	}{
		{"json", "warming {up}\n{\n \"thread\": {\"id\": 7},\n \"result\": \"a\"\n}\n{\"result\":\"b\"} bye", "", 0, seen{"7", "a", "", true}},
		{"jsonl", `{"thread":{"id":"t"}}` + "\n" + `{"result":"a"}` + "\nnoise\n" + `{"result":"b"}` + "\n{}", "", 0, seen{"t", "b", "", true}},
		{"text", `{"result":"a"} usage limit reached`, "rate limit, retrying", 0, seen{}},
		{"json", `{"result":"usage limit reached"}`, "quota exceeded", 0, seen{"", "usage limit reached", "", true}},
		{"json", `{"result":"usage limit reached"}`, "", 1, seen{"", "usage limit reached", client.ClassOther, false}},
		{"json", `{"is_error":true,"result":"You've hit your usage limit"}`, "", 0, seen{"", "You've hit your usage limit", client.ClassWall, false}},
		{"jsonl", `{"result":"a"}` + "\n" + `{"error":{"code":"insufficient_quota"}}`, "", 1, seen{"", "a", client.ClassWall, false}},
		{"text", "", "429 Too Many Requests", 1, seen{class: client.ClassTransient}},
		{"text", "", "write: disk quota exceeded", 1, seen{class: client.ClassOther}},
		{"text", "", "Not logged in", 0, seen{class: client.ClassAuth}},
		{"json", strings.Repeat(`{"a":`, 100_000), "", 0, seen{}},
	} {
		muse := mustRead(t, `{"bin": "m", "stdin": "pipe", "args": [], "result": {"sessionId": "thread.id", "format": "`+c.format+`"}}`)
		var result client.Result
		muse.ReadWhole(&result, []byte(c.stdout), time.Now())
		muse.Conclude(&result, client.JobRequest{}, c.code, c.stderr, time.Now())
		got := seen{id: result.Conversation.ID, message: result.Message, finished: result.Finished}
		if result.Failure != nil {
			got.class = result.Failure.Class
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%.80q, %q: %+v; want %+v", c.stdout, c.stderr, got, c.want)
		}
	}
}
