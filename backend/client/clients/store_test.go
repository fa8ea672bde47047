package clients_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/files"
)

// withIDs writes #1 to #9 out as UUIDs, and @1 to @9 as those seconds of one minute.
func withIDs(text string) string {
	for n := 1; n <= 9; n++ {
		text = strings.ReplaceAll(text, fmt.Sprint("#", n), fmt.Sprintf("%d0000000-0000-4000-8000-00000000000%[1]d", n))
		text = strings.ReplaceAll(text, fmt.Sprint("@", n), fmt.Sprintf("2026-09-01T10:00:0%dZ", n))
	}
	return text
}

type smallStore struct {
	files map[string]string
	want  []string
}

func smallStores() map[string]smallStore {
	return map[string]smallStore{"claude": {map[string]string{
		"sessions/41.json": `{"pid":41,"sessionId":"#1"}`,
		"projects/-wrong/#1.jsonl": `{"type":"ai-title","aiTitle":"Old"}
			{"type":"user","isMeta":true,"message":{"content":"Caveat"},"cwd":"/my shöp","gitBranch":"main","timestamp":"@1"}
			{"type":"user","message":{"content":"<command-name>/model</command-name>"}}
			{"type":"user","message":{"content":"<command-message>x</command-message><command-name>/review</command-name>"}}
			{"type":"user","message":{"content":"<task-notification>done</task-notification>"}}
			{"type":"user","message":{"content":[{"type":"text","text":"<ide_selection>x</ide_selection>Fix it"}]}}
			{"type":"user","isSidechain":true,"agentId":"a","sessionId":"#1","message":{"content":"Inner"}}
			{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"Fixed"}]}}
			{"type":"user","message":{"content":[{"tool_use_id":"t","type":"tool_result","content":"Output"}]}}
			{"type":"attachment","attachment":{"type":"queued_command","prompt":"And this"}}
			{"type":"assistant","message":{"model":"<synthetic>","content":"Limit"},"cwd":"/else","gitBranch":"fix","timestamp":"@4"}
			{"type":"custom-title","customTitle":"Mine"}
			{"type":"ai-title","aiTitle":"New"}
			{"type":"worktree-state","worktreeSession":{"originalCwd":"/repo"}}
			{"type":"user","message":{"content":"Torn"`,
		"projects/-wrong/#1/subagents/workflows/w/agent-b.jsonl": `{"type":"user","isSidechain":true,"message":{"content":"Scan"}}`,
		"projects/-wrong/#1/subagents/workflows/w/journal.jsonl": `{}`,
		"projects/-wrong/#1/tool-results/x.jsonl":                `{}`,
		"projects/-wrong/#2.jsonl":                               "\x00garbage",
		"projects/-wrong/#3.jsonl":                               `{"type":"user","isSidechain":true,"sessionId":"#3"}`,
		"projects/-wrong/#4.jsonl":                               `{"type":"history-suppression"}` + "\n" + `{"type":"user"}`,
		"projects/-wrong/#5.jsonl": `{"type":"user","isSidechain":true,"message":{"content":"Warmup"}}
			{"type":"user","message":{"content":"/src/a.js fails"},"cwd":"/before"}
			{"type":"relocated","relocatedCwd":"/after"}`,
		"projects/-wrong/agent-c.jsonl": `{"type":"user","isSidechain":true,"agentId":"c","sessionId":"#1"}`,
	}, []string{
		"agent-b parent=#1 prompt=Scan hidden=true | user: Scan",
		"#1 name=Mine generated=New prompt=Fix it dir=/my shöp repo=/repo branch=fix from=@1 to=@4 pid=41" +
			" | user: /review | user: Fix it | assistant: Fixed | user: And this",
		"#2", "#3 hidden=true", "#4 hidden=true", "#5 prompt=/src/a.js fails dir=/after | user: Warmup | user: /src/a.js fails",
		"agent-c parent=#1 hidden=true",
	}}, "codex": {map[string]string{
		"session_index.jsonl": `{"id":"#1","thread_name":"Old"}` + "\n" + `{"id":"#1","thread_name":"Mine"}` + "\n" + `{"id":"#1","thread_name":"To`,
		"sessions/2026/09/01/rollout-2026-09-01T10-00-00-#1.jsonl": `{"timestamp":"@2","type":"session_meta","payload":{"id":"#1","timestamp":"@1","cwd":"/shop","source":"cli","git":{"branch":"fix"}}}
			{"type":"session_meta","payload":{"id":"#9","cwd":"/source","source":{"subagent":"review"}}}
			{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"text":"Rules"}]}}
			{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"# AGENTS.md instructions for /shop"}]}}
			{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"<environment_context>"}]}}
			{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"Tabs\n## My request for Codex:\nFix it"}]}}
			{"type":"event_msg","payload":{"type":"user_message","message":"Tabs\n## My request for Codex:\nFix it"}}
			{"type":"event_msg","payload":{"type":"agent_message","message":"Fixed"}}
			{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"text":"Fixed"}]}}
			{"timestamp":"@3","type":"event_msg","payload":{"type":"task_complete","last_agent_message":"Fixed"}}`,
		"sessions/2026/09/01/rollout-2026-09-01T10-00-01-#1_#8.jsonl": ``,
		"sessions/2026/09/01/rollout-2026-09-01T10-00-02-#2.jsonl":    `{"type":"session_meta","payload":{"id":"#2","source":{"subagent":{"thread_spawn":{"parent_thread_id":"#1"}}}}}`,
		"sessions/notes.jsonl": `{}`,
		"archived_sessions/rollout-2026-09-01T10-00-00-#3.jsonl": `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"No events"}]}}`,
	}, []string{
		"#1 name=Mine prompt=Fix it dir=/shop branch=fix from=@1 to=@3 | user: Fix it | assistant: Fixed",
		"#1 name=Mine", "#2 parent=#1 hidden=true", "#3 prompt=No events | user: No events",
	}}, "gemini": {map[string]string{
		"projects.json":          `{"projects":{"/stale":"shop","/old":"old"}}`,
		"tmp/shop/.project_root": "/my shöp\n",
		"tmp/shop/chats/session-2026-09-01T10-00-10000000.jsonl": `{"sessionId":"#1","startTime":"@1","kind":"main"}
			{"$set":{"messages":[{"id":"0","type":"user","content":"Context"}]}}
			{"id":"1","type":"user","content":"/stats"}
			{"id":"2","type":"user","content":[{"text":"Fix it"}]}
			{"id":"3","type":"gemini","content":"Fixed"}
			{"id":"3","timestamp":"@2","type":"gemini","content":"Fixed","toolCalls":[]}
			{"id":"4","type":"user","content":[{"functionResponse":{}},{"text":"Output"}]}
			{"$set":{"summary":"A fix"}}`,
		"tmp/shop/chats/session-2026-09-01T10-00-10000000.json":  `{"sessionId":"#1"}`,
		"tmp/shop/chats/session-2026-09-01T11-00-10000000.jsonl": `{"sessionId":"#1"}` + "\n" + `{"$set":{}}`,
		"tmp/shop/chats/#1/#2.jsonl":                             `{"sessionId":"#2","kind":"subagent"}`,
		fmt.Sprintf("tmp/%x/chats/session-2025-01-01T10-00-30000000.json", sha256.Sum256([]byte("/old"))): `{
			"sessionId": "#3", "startTime": "@1", "summary": "Whole",
			"messages": [{"id": "1", "type": "user", "content": "Ask"}, {"id": "2", "timestamp": "@3", "type": "gemini", "content": "Answer"}]}`,
	}, []string{
		"#3 generated=Whole prompt=Ask dir=/old from=@1 to=@3 | user: Ask | assistant: Answer",
		"#2 parent=#1 dir=/my shöp hidden=true",
		"#1 generated=A fix prompt=Fix it dir=/my shöp from=@1 to=@2 | user: /stats | user: Fix it | assistant: Fixed",
	}}, "pi": {map[string]string{
		"sessions/--wrong--/2026-09-01T10-00-00-000Z_#1.jsonl": `{"type":"session","id":"#1","timestamp":"@1","cwd":"/shop"}
			{"type":"message","message":{"role":"user","content":"Fix it"}}
			{"type":"message","message":{"role":"toolResult","content":[{"type":"text","text":"Output"}]}}
			{"type":"message","timestamp":"@2","message":{"role":"assistant","content":[{"type":"text","text":"Fixed"}]}}
			{"type":"session_info","name":"Mine"}`,
		"2026-09-01T10-00-00-000Z_#2.jsonl": ``,
		"notes.jsonl":                       `{}`,
	}, []string{"#2", "#1 name=Mine prompt=Fix it dir=/shop from=@1 to=@2 | user: Fix it | assistant: Fixed"},
	}, "grok": {map[string]string{
		"active_sessions.json": `[{"session_id":"#1","pid":41}]`,
		"sessions/%2Fwrong/#1/summary.json": `{"info":{"cwd":"/shop"},"generated_title":"Mine","title_is_manual":true,"created_at":"@1",
			"last_active_at":"@2","updated_at":"@3","git_root_dir":"/repo/","head_branch":"fix"}`,
		"sessions/%2Fwrong/#1/updates.jsonl": `{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"News"},"_meta":{"hideFromScrollback":true}}}}
			{"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"text":"Fix it"}}}}
			{"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"Fixed"}}}}`,
		"sessions/%2Fwrong/#1/subagents/#2/meta.json": `{}`,
		"sessions/%2Fwrong/#2/summary.json":           `{"session_kind":"subagent","session_summary":"Scan"}`,
		"sessions/%2Fwrong/#2/updates.jsonl":          ``,
		"sessions/%2Fwrong/#3/chat_history.jsonl": `{"type":"user","content":[{"text":"<user_info>"}]}
			{"type":"user","content":[{"text":"<user_query>\nAsk\n</user_query><system-reminder>"}]}
			{"type":"assistant","content":"Answer"}`,
	}, []string{
		"#1 name=Mine prompt=Fix it dir=/shop repo=/repo branch=fix from=@1 to=@2 pid=41 | user: Fix it | assistant: Fixed",
		"#2 parent=#1 generated=Scan hidden=true", "#3 prompt=Ask | user: Ask | assistant: Answer",
	}}, "agy": {map[string]string{
		"history.jsonl": `{"display":"model","type":"slash_command","timestamp":1788256801000,"workspace":"/shop","conversationId":"#1"}
			{"display":"No id"}
			{"display":"Other","conversationId":"#2"}
			{"display":"Fix it","timestamp":1788256802000,"workspace":"/else","conversationId":"#1"}
			{"display":"Torn","conversationId":"#3"`,
		"annotations/#1.pbtxt": `subtitle:"No" title:"Jos\303\251\'s \"cart\""`,
	}, []string{`#1 name=José's "cart" prompt=Fix it dir=/shop from=@1 to=@2`, "#2 prompt=Other"},
	}, "copilot": {map[string]string{
		"session-state/#1/workspace.yaml": "cwd: /my shöp\ngit_root: /repo\nbranch: 12\ncreated_at: @1\nname: 'Mine: a cart'\nsummary: \"To",
		"session-state/#1/events.jsonl": `{"type":"user.message","data":{"content":"Skill","source":"skill-pdf"}}
			{"type":"user.message","data":{"content":"Fix it","transformedContent":"<now>Fix it"}}
			{"type":"assistant.message","data":{"content":"Inner","parentToolCallId":"t"}}
			{"type":"assistant.message","data":{"content":"Fixed"},"timestamp":"@2"}
			{"type":"tool.execution_start","data":{"toolCallId":"t","toolName":"bash","arguments":{"command":"make"}}}`,
		"session-state/#2.jsonl": `{"type":"session.start","data":{"context":{"cwd":"/old"}}}`,
	}, []string{"#1 name=Mine: a cart prompt=Fix it dir=/my shöp repo=/repo branch=12 from=@1 to=@2 | user: Fix it | assistant: Fixed", "#2 dir=/old"}}}
}

func (s smallStore) write(t *testing.T, home string, dress func(string) string) {
	t.Helper()
	for name, content := range s.files {
		if err := files.Replace(filepath.Join(home, withIDs(name)), []byte(dress(withIDs(content)+"\n"))); err != nil {
			t.Fatal(err)
		}
	}
}

func (s skimmed) String() string {
	words := []string{s.ID}
	for i, value := range []any{s.Parent, s.Name, s.Generated, s.Prompt, s.Dir, s.Repo, s.Branch, s.Started, s.Updated, s.pid, s.Hidden} {
		if at, ok := value.(time.Time); ok && !at.IsZero() {
			value = at.Format(time.RFC3339)
		}
		if !slices.Contains([]any{"", 0, false, time.Time{}}, value) {
			words = append(words, fmt.Sprintf("%s=%v", strings.Fields("parent name generated prompt dir repo branch from to pid hidden")[i], value))
		}
	}
	return strings.Join(append([]string{strings.Join(words, " ")}, s.said...), " | ")
}

func TestEachStoreIsListedAndSkimmed(t *testing.T) {
	t.Parallel()
	fromWindows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n") }
	for name, c := range implementers[client.Historian]() {
		for _, dress := range []func(string) string{strings.Clone, fromWindows} {
			home, store := t.TempDir(), smallStores()[name]
			if found := skimAll(t, c, home); found != nil {
				t.Errorf("%s lists %v in an empty home", name, found)
			}
			store.write(t, home, dress)
			var got []string
			for _, each := range skimAll(t, c, home) {
				got = append(got, each.String())
			}
			if got, want := strings.Join(got, "\n"), withIDs(strings.Join(store.want, "\n")); got != want || want == "" {
				t.Errorf("%s lists\n%s\nand not\n%s", name, got, want)
			}
		}
	}
}

// lockedFS refuses one name.
type lockedFS struct {
	fs.FS
	locked string
}

func (l lockedFS) Open(name string) (fs.File, error) {
	if name == l.locked {
		return nil, fs.ErrPermission
	}
	return l.FS.Open(name)
}

func TestAListingGoesOnPastWhatItCannotRead(t *testing.T) {
	home := fstest.MapFS{
		"projects/a/1.jsonl": {}, "projects/b/2.jsonl": {},
		"projects/b/link.jsonl": {Mode: fs.ModeSymlink, Data: []byte("2.jsonl")}, "projects/b/pipe.jsonl": {Mode: fs.ModeNamedPipe},
	}
	claude := implementers[client.Historian]()["claude"]
	if found, err := claude.List(lockedFS{home, "projects/a"}); err != nil || len(found) != 1 || found[0].Known.ID != "2" {
		t.Errorf("it lists %+v (%v)", found, err)
	}
	if _, err := claude.List(lockedFS{home, "projects"}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a store that cannot be read at all gives %v", err)
	}
}

func TestSkimTakesAnyStartOfARecord(t *testing.T) {
	t.Parallel()
	for name, c := range implementers[client.Skimmer]() {
		for path, content := range smallStores()[name].files {
			for line := range strings.Lines(content) {
				line = strings.TrimSpace(line)
				for end := 0; end < len(line) && strings.HasSuffix(path, ".jsonl"); end++ {
					if turns := c.Skim(&client.Summary{}, []byte(line[:end])); turns != nil {
						t.Fatalf("%s reads %s as %v", name, line[:end], turns)
					}
				}
			}
		}
	}
}

func TestSkimClipsATitleAndDoesNotCopyAToolsOutput(t *testing.T) {
	claude := implementers[client.Skimmer]()["claude"]
	for _, long := range []string{strings.Repeat("字", 900), strings.Repeat("secret ", 900)} {
		var summary client.Summary
		turns := claude.Skim(&summary, []byte(`{"type":"user","message":{"content":"`+long+`."}}`))
		if title := summary.Prompt; len(title) > 1000 || len(title) < 990 || !utf8.ValidString(title) || strings.HasSuffix(title, " secre") || turns[0].Text != long+"." {
			t.Errorf("the title is %q", title)
		}
	}
	output := strings.Repeat(`a line\n`, 1<<20)
	for name, record := range map[string]string{
		"claude": `{"type":"user","message":{"content":[{"tool_use_id":"t","content":"%s"}]},"timestamp":"@1"}`,
		"codex":  `{"timestamp":"@1","type":"response_item","payload":{"type":"function_call_output","output":"%s"}}`,
		"gemini": `{"id":"1","timestamp":"@1","type":"user","content":[{"functionResponse":{"response":{"output":"%s"}}}]}`,
		"pi":     `{"type":"message","timestamp":"@1","message":{"role":"toolResult","content":[{"type":"text","text":"%s"}]}}`,
	} {
		line := fmt.Appendf(nil, withIDs(record), output)
		var summary client.Summary
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		implementers[client.Skimmer]()[name].Skim(&summary, line)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 || summary.Updated.IsZero() {
			t.Errorf("%s took %d bytes to find %+v", name, used, summary)
		}
	}
}

func TestAHomeFollowsTheClientsVariable(t *testing.T) {
	user := t.TempDir()
	for _, each := range [][3]string{
		{"claude", "CLAUDE_CONFIG_DIR=x", "work/x"}, {"codex", "CODEX_HOME=", ".codex"}, {"gemini", "GEMINI_CLI_HOME=x", "work/x/.gemini"},
		{"pi", "PI_CODING_AGENT_DIR=", ".pi/agent"}, {"pi", "PI_CODING_AGENT_SESSION_DIR=~/kept", "kept"}, {"grok", "GROK_HOME=x", "work/x"},
		{"agy", "X=", ".gemini/antigravity-cli"}, {"copilot", "COPILOT_HOME=", ".copilot"}, {"copilot", "COPILOT_HOME=x", "work/x"},
	} {
		login := client.Login{Env: environ.Env{"HOME=" + user, "USERPROFILE=" + user, each[1]}, Dir: filepath.Join(user, "work")}
		if home := implementers[client.Historian]()[each[0]].Home(login); home != filepath.Join(user, each[2]) {
			t.Errorf("%q gives %s", each, home)
		}
	}
}

func TestWhatIsListedCanBeDigestedAndResumed(t *testing.T) {
	t.Parallel()
	for _, c := range clients.All() {
		request, historian := launchRequest(t), c.(client.Historian)
		home := historian.Home(request.Login)
		smallStores()[c.Name()].write(t, home, func(text string) string {
			return strings.ReplaceAll(text, `{"type":"message",`, `{"type":"message","id":"m",`) // Pi's digest follows ids.
		})
		for _, each := range skimAll(t, historian, home) {
			if each.Hidden || each.Prompt != "Fix it" && each.Prompt != "Ask" {
				continue
			}
			conversation := client.ConversationSeen{ID: each.ID, Transcript: filepath.Join(home, each.path)}
			if digest, err := c.(client.Digester).Digest(request.Login, conversation); !strings.Contains(fmt.Sprint(digest.Prompts), each.Prompt) {
				t.Errorf("%s digests %v as %+v (%v)", c.Name(), each, digest, err)
			}
			resumer, resumes := c.(client.Resumer)
			if !resumes {
				continue
			}
			var err error
			request.Resume, err = resumer.Carry(conversation, request.Login)
			launch, _ := c.(client.Terminal).Launch(request)
			if err != nil || !strings.Contains(fmt.Sprint(launch.Args), each.ID) {
				t.Errorf("%s resumes %v with %q (%v)", c.Name(), each, launch.Args, err)
			}
			for _, conversation.ID = range []string{"", "--help", "-" + each.ID[1:], "../" + each.ID, each.ID + " x", "*"} {
				if _, err := resumer.Carry(conversation, request.Login); err == nil || !strings.Contains(err.Error(), "is not the id") {
					t.Errorf("%s carries the id %q (%v)", c.Name(), conversation.ID, err)
				}
			}
		}
	}
}

func TestAnArchivedCodexConversationSaysHowToGetItBack(t *testing.T) {
	home, codex := t.TempDir(), implementers[client.Resumer]()["codex"]
	smallStores()["codex"].write(t, home, strings.Clone)
	archived, _ := os.ReadDir(filepath.Join(home, "archived_sessions"))
	conversation := client.ConversationSeen{ID: withIDs("#3"), Transcript: filepath.Join(home, "archived_sessions", archived[0].Name())}
	if _, err := codex.Carry(conversation, launchRequest(t).Login); !strings.Contains(fmt.Sprint(err), "codex unarchive "+conversation.ID) {
		t.Errorf("it says %v", err)
	}
}
