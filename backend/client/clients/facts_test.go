package clients_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// story tells the facts in a line, without those that every report repeats.
func story(facts []client.Fact) string {
	var told []string
	for _, fact := range facts {
		switch fact := fact.(type) {
		case client.ConversationSeen, client.ModelSeen, client.ContextSeen:
		case client.Failed:
			told = append(told, fmt.Sprintf("Failed{%s %s}", fact.Class, fact.ResetsAt.Format(time.TimeOnly)))
		case client.UsageSeen:
			for _, window := range fact.Windows {
				told = append(told, fmt.Sprintf("%s=%v", window.Name, window.UsedPercent))
			}
		default:
			told = append(told, reflect.TypeOf(fact).Name()+strings.TrimPrefix(fmt.Sprint(fact), "{}"))
		}
	}
	return strings.Join(told, " ")
}

func TestRecordedConversations(t *testing.T) {
	for _, each := range []struct{ client, file, want string }{
		{"claude", "hooks-session.jsonl", "LevelSeen{ask} TurnStarted{Say hello} LevelSeen{ask} " +
			"SubagentsSeen{[]} Said{Hello. What shall we build?} TurnEnded " +
			"LevelSeen{ask} TurnStarted{Create the cart file} LevelSeen{ask} LevelSeen{ask} InputNeeded{Allow Bash: touch cart.txt} " +
			"LevelSeen{ask} InputGiven LevelSeen{ask} LevelSeen{ask} SubagentsSeen{[]} Said{Created cart.txt.} TurnEnded " +
			"LevelSeen{ask} TurnStarted{Now add the checkout page} TurnEnded"},
		{"claude", "transcript.jsonl", "Replied TurnEnded Replied Replied ToolStarted{toolu_2970678c6019cdd4e5a12fa1} " +
			"ToolEnded{toolu_2970678c6019cdd4e5a12fa1} Replied TurnEnded Failed{wall 21:20:23} TurnEnded"},
		{"codex", "hooks.jsonl", "TurnStarted{add a cart page} Said{The cart page is in place.} TurnEnded TurnStarted{create cart.txt} " +
			"InputNeeded{Allow Bash: touch cart.txt; echo TAG=$BELAY_TAG} InputGiven Said{Created the file.} TurnEnded TurnEnded"},
		{"codex", "rollout.jsonl", "LevelSeen{edit} Replied 5h=42 7d=10 TurnEnded " +
			"LevelSeen{edit} Replied ToolStarted{call_11} ToolEnded{call_11} 5h=91 7d=10 Replied 5h=91 7d=10 TurnEnded " +
			"LevelSeen{edit} 5h=100 7d=10 Failed{wall 20:17:00} TurnEnded"},
	} {
		var facts []client.Fact
		for line := range bytes.Lines(readFixture(t, "samples", each.client, each.file)) {
			_, found := both()[each.client].ReadRecord(line, time.UTC)
			facts = append(append(facts, found...), both()[each.client].ReadHook(line)...)
		}
		if got := story(facts); got != each.want {
			t.Errorf("%s/%s:\n got %s\nwant %s", each.client, each.file, got, each.want)
		}
	}
}

func TestClaudesOtherReports(t *testing.T) {
	c := both()["claude"]
	hooks := gjson.ParseBytes(readFixture(t, "samples", "claude", "hooks-other.json"))
	for name, want := range map[string]string{
		"stop_failure_weekly_wall":    "TurnEnded",
		"notification_idle":           "TurnEnded",
		"prompt_auto_continue":        "LevelSeen{auto} TurnStarted",
		"prompt_task_notification":    "LevelSeen{ask} TurnStarted",
		"permission_request_question": "LevelSeen{ask} InputNeeded{Which database?}",
		"subagent_stop":               "SubagentEnded{a0a4c33d0402ba4c3}",
		"stop_with_subagent_running":  "LevelSeen{ask} SubagentsSeen{[a0a4c33d0402ba4c3]} Said{Scan finished.} TurnEnded",
		"stop_with_shell_running":     "LevelSeen{ask} SubagentsSeen{[]} Said{Started.} TurnEnded",
	} {
		if got := story(c.ReadHook([]byte(hooks.Get(name).Raw))); got != want || !hooks.Get(name).Exists() {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	statuses := gjson.ParseBytes(readFixture(t, "samples", "claude", "statusline.json"))
	for name, want := range map[string]string{"before_first_reply": "", "after_turn": "5h=42 7d=10", "at_wall": "5h=100 7d=10"} {
		facts := c.ReadStatusLine([]byte(statuses.Get(name).Raw))
		if model, _ := last[client.ModelSeen](facts); story(facts) != want || model != (client.ModelSeen{Model: "claude-sonnet-5-5", Effort: "medium"}) {
			t.Errorf("%s: got %+v, want %q", name, facts, want)
		}
	}
}

func TestSingleRecords(t *testing.T) {
	const (
		wall    = `"type":"assistant","message":{"content":[{"type":"text","text":"You've hit your limit · resets 3pm"}]}`
		failed  = `"type":"event_msg","payload":{"type":"task_complete","error":`
		limits  = `"type":"event_msg","payload":{"type":"token_count","rate_limits":`
		context = `"type":"turn_context","payload":`
	)
	for _, each := range []struct{ client, fields, want string }{
		{"claude", wall, "Replied"},
		{"claude", wall + `,"isApiErrorMessage":true`, "Failed{wall 13:00:00} TurnEnded"},
		{"claude", wall + `,"isApiErrorMessage":true,"isSidechain":true`, ""},
		{"claude", wall + `,"isApiErrorMessage":true,"torn":"`, ""},
		{"claude", `"type":"assistant","isApiErrorMessage":true,"apiError":"usage_limit_reached"`, "Failed{wall 00:00:00} TurnEnded"},
		{"claude", `"type":"assistant","isApiErrorMessage":true,"error":"rate_limit"`, "Failed{transient 00:00:00} TurnEnded"},
		{"claude", `"type":"assistant","message":{"model":"<synthetic>"}`, ""},
		{"claude", `"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}`, "TurnEnded"},
		{"claude", `"type":"user","promptSource":"queued","message":{"content":"and this"}`, "TurnStarted{and this}"},
		{"claude", `"type":"user","turnOrigin":"human","message":{"content":"<bash-stdout>hi</bash-stdout>"}`, "TurnStarted"},
		{"codex", failed + `{"message":"New words. Try again at 3:00 PM.","codex_error_info":"usage_limit_exceeded"}}`, "Failed{wall 13:00:00} TurnEnded"},
		{"codex", failed + `{"message":"You've hit your usage limit.","codex_error_info":"server_overloaded"}}`, "Failed{transient 00:00:00} TurnEnded"},
		{"codex", failed + `{"codex_error_info":{"response_too_many_failed_attempts":{"http_status_code":401}}}}`, "Failed{auth 00:00:00} TurnEnded"},
		{"codex", `"type":"event_msg","payload":{"type":"task_started","turn_attribution":{"turn_trigger":"goal"}}`, "TurnStarted"},
		{"codex", limits + `{"primary":{"used_percent":7,"window_minutes":10079},"secondary":null}}`, "7d=7"},
		{"codex", limits + `{"limit_id":"codex_spark","primary":{"used_percent":100,"window_minutes":300}}}`, ""},
		{"codex", context + `{"sandbox_policy":{"type":"workspace-write"},"collaboration_mode":{"mode":"plan"}}`, "LevelSeen{read-only}"},
		{"codex", context + `{"sandbox_policy":{"type":"unheard-of"},"approval_policy":"never"}`, "LevelSeen{ask}"},
	} {
		line := `{"timestamp":"2026-06-12T12:00:00Z",` + each.fields + "}\r\n"
		if _, facts := both()[each.client].ReadRecord([]byte(line), time.FixedZone("", 2*3600)); story(facts) != each.want {
			t.Errorf("%s: got %q, want %q", each.fields, story(facts), each.want)
		}
	}
}

func digestOf(t *testing.T, name string, transcript []byte) client.Digest {
	t.Helper()
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if transcript != nil {
		if err := os.WriteFile(path, transcript, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	digest, err := both()[name].Digest(client.Login{}, client.ConversationSeen{Transcript: path})
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func TestDigestsOfRecordedConversations(t *testing.T) {
	for _, each := range []struct{ client, file, recent string }{
		{"claude", "transcript.jsonl", "[{user Say hello} {assistant Hello. What shall we build?} {user Create the cart file} " +
			"{assistant Using a tool.} {tool Bash: touch cart.txt} {assistant Created cart.txt.} {user Now add the checkout page}]"},
		{"codex", "rollout.jsonl", "[{user add a cart page} {assistant The cart page is in place.} {user create cart.txt} " +
			"{tool exec_command: touch cart.txt; echo TAG=$BELAY_TAG} {assistant Created the file.} {user now add checkout}]"},
	} {
		transcript := readFixture(t, "samples", each.client, each.file)
		damaged := bytes.Join([][]byte{[]byte("{broken"), bytes.Repeat([]byte("x"), 1<<20), transcript, []byte(`{"type":"us`)}, []byte("\n"))
		if got := digestOf(t, each.client, damaged); fmt.Sprint(got.Recent) != each.recent || len(got.Prompts) != 3 || got.OpenTools != nil {
			t.Errorf("%s: got %+v", each.client, got)
		}
		unlinked := bytes.ReplaceAll(transcript, []byte("parentUuid"), []byte("was")) // A repeat would be a rewind.
		if got := digestOf(t, each.client, bytes.Repeat(unlinked, 3)); len(got.Recent) != client.RecentTurns {
			t.Errorf("%s: %d recent turns", each.client, len(got.Recent))
		}
		if got := digestOf(t, each.client, nil); !reflect.DeepEqual(got, client.Digest{}) {
			t.Errorf("%s before the first prompt: %+v", each.client, got)
		}
	}
}

func TestClaudesDigestKeepsOnlyThePersonsWords(t *testing.T) {
	got := digestOf(t, "claude", []byte(`
{"type":"user","message":{"content":"<command-name>/model</command-name><command-args>opus</command-args>"}}
{"type":"user","message":{"content":"<local-command-stdout>Set model</local-command-stdout>"}}
{"type":"user","message":{"content":"<command-name>/plan</command-name><command-args>the checkout</command-args>"}}
{"type":"user","message":{"content":"\n\n<pasted_content id=\"d5\">\nline 1\nline 2\n</pasted_content id=\"d5\">\n"}}
{"type":"user","message":{"content":[{"type":"text","text":"<ide_opened_file>a.js</ide_opened_file>"},{"type":"text","text":"<b> is broken"}]}}
{"type":"user","origin":{"kind":"auto-continuation"},"message":{"content":"Continue"}}
{"type":"user","isSidechain":true,"message":{"content":"scan"}}
{"type":"queue-operation","operation":"enqueue","content":"taken back"}
{"type":"queue-operation","operation":"popAll","content":"taken back"}
{"type":"queue-operation","operation":"enqueue","content":"still waiting"}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"TodoWrite","input":{"todos":[{"content":"Pay","status":"pending"}]}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}
`))
	got.Recent = nil
	want := client.Digest{
		Prompts: []string{"/plan the checkout", "line 1\nline 2", "<b> is broken", "still waiting"},
		Todos:   []client.Todo{{Text: "Pay", Status: "pending"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheMainConversationsHooksTakeAnAnswer(t *testing.T) {
	for name, c := range both() {
		for payload, want := range map[string]client.Moment{
			`{"hook_event_name":"PostToolUse"}`:                            client.MidTurn,
			`{"hook_event_name":"Stop","stop_hook_active":true}`:           client.TurnEnd,
			`{"hook_event_name":"PostToolUse","agent_id":"a1"}`:            client.NoMoment,
			`{"hook_event_name":"PostToolUseFailure","is_interrupt":true}`: client.NoMoment,
			`{"hook_event_name":"StopFailure"}`:                            client.NoMoment,
			`{"hook_event_name":"PermissionRequest"}`:                      client.NoMoment,
			`not JSON`: client.NoMoment,
		} {
			answer := c.HookAnswer([]byte(payload), "Belay: hello")
			if got := c.HookMoment([]byte(payload)); got != want || gjson.ValidBytes(answer) != (want != client.NoMoment) {
				t.Errorf("%s %s: got %q and %q", name, payload, got, answer)
			}
		}
	}
}

func TestClientsWithNoHooks(t *testing.T) {
	for _, each := range []struct{ client, file, facts, digest string }{
		{
			"agy", "cli.txt", "Failed{transient 00:00:00} TurnEnded Failed{wall 09:19:42} TurnEnded",
			`["Explain \"RESOURCE_EXHAUSTED (code 429): Individual quota reached\"\nbriefly" "Add checkout"] [] [] []`,
		},
		{
			"grok", "updates.jsonl", "TurnStarted{Write a file} Replied ToolStarted ToolEnded Replied ToolStarted ToolEnded Replied TurnEnded " +
				"TurnStarted{fix it} Failed{wall 00:00:00} TurnEnded", `["Write a file" "fix it"] [] [] []`,
		},
		{"grok", "in-flight.jsonl", "Replied ToolStarted ToolEnded", `[] [] ["sleep 20"] [{"Build it" "in_progress"}]`},
	} {
		c := implementers[client.TranscriptReader]()[each.client]
		var facts []client.Fact
		for line := range bytes.Lines(readFixture(t, "samples", each.client, each.file)) {
			_, found := c.ReadRecord(line, time.FixedZone("", 2*3600))
			facts = append(facts, found...)
		}
		if got := regexp.MustCompile(`\{call_\w+\}`).ReplaceAllString(story(facts), ""); got != each.facts {
			t.Errorf("%s/%s:\n got %s\nwant %s", each.client, each.file, got, each.facts)
		}
		d, err := c.Digest(client.Login{}, client.ConversationSeen{Transcript: filepath.Join(fixtures, "samples", each.client, each.file)})
		if got := fmt.Sprintf("%q %q %q %q", d.Prompts, d.OpenTools, d.BackgroundJobs, d.Todos); got != each.digest || err != nil {
			t.Errorf("%s/%s: got %s (%v)", each.client, each.file, got, err)
		}
	}
}
