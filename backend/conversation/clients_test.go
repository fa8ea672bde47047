package conversation_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
)

func lines(all ...string) string { return strings.Join(all, "\n") + "\n" }

func TestEveryClientThatIsSkimmedIsNarrated(t *testing.T) {
	for _, each := range clients.All() {
		_, skimmed := each.(client.Skimmer)
		if _, narrated := each.(client.Narrator); narrated != skimmed {
			t.Errorf("%s: skimmed %v, narrated %v", each.Name(), skimmed, narrated)
		}
	}
}

func TestTheSamplesOfRealClients(t *testing.T) {
	w := newWorld(t)
	for sample, want := range map[string]string{
		"claude/transcript.jsonl": "> Say hello|Hello. What shall we build?|> Create the cart file|Using a tool.|[Bash]|[tool-result]|" +
			"Created cart.txt.|> Now add the checkout page|[error]|[notice]|[notice]",
		"codex/rollout.jsonl": "[injected]|[injected]|[injected]|[injected]|> add a cart page|The cart page is in place.|" +
			"> create cart.txt|[exec_command]|[tool-result]|Created the file.|> now add checkout|[error]",
		"gemini/chat.jsonl": "[injected]|> what does the limit message say?\nquote it|When quota runs out the CLI prints:\n\n" +
			"Usage limit reached for all Pro models.\nAccess resets at 8:22 PM UTC.|> add a cart page|Done.|> create cart.txt|" +
			"[run_shell_command]|[run_shell_command]|Done.|> now add checkout|[error]|[notice]",
		"pi/session.jsonl": "> add a cart page|The cart page is in place.|> create cart.txt|[bash]|[bash]|Created the file.|> slow|" +
			"Created the file.|> steer|Created the file.|> now add checkout|[error]|[error]|[error]|[error]",
		"grok/updates.jsonl": "> Write a file|[write]|[failed]|[run_terminal_command]|[failed]|Could not.|> fix it|[error]",
	} {
		data, err := os.ReadFile("../../fixtures/samples/" + sample)
		w.must(err)
		id := strings.Replace(sample, "/", ":", 1)
		w.put(id, strings.ReplaceAll(string(data), "[long text removed]", "<session_context>"))
		parts := w.all(id, 5)
		w.equal(parts, want)
		calls := map[string]bool{}
		for _, part := range parts {
			if call := wire.Or(part.Call, ""); part.Role == "tool-call" {
				calls[call] = call != ""
			} else if part.Role == "tool-result" && (!calls[call] || part.Text == "") || part.At == nil {
				t.Errorf("%s: %+v", sample, part)
			}
		}
		// Whatever a value is swapped for, the rest is still read.
		for _, odd := range []string{`null`, `-7`, `[[]]`, `{"0":{}}`} {
			n := 0
			w.put(id+odd[:1], regexp.MustCompile(`:("[^"\\]*"|\[\]|\d+)[,}]`).ReplaceAllStringFunc(string(data), func(value string) string {
				if n++; n%3 != 0 {
					return value
				}
				return ":" + odd + value[len(value)-1:]
			}))
			w.all(id+odd[:1], 100)
		}
	}
}

func claude(kind, id, parent, content, more string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%s,"message":{"content":%s}%s}`, kind, id, orNull(parent), content, more)
}

func TestClaudeCodeBranchesOnlyAtAPrompt(t *testing.T) {
	w := newWorld(t)
	call := func(id string) string { return `[{"type":"tool_use","id":"` + id + `","name":"Read","input":{}}]` }
	result := func(id string) string { return `[{"type":"tool_result","tool_use_id":"` + id + `","content":"x"}]` }
	path := w.put("claude:a", lines(
		claude("user", "u1", "", `[{"type":"text","text":"<system-reminder>Mind</system-reminder>one"},{"type":"image","source":{}}]`, ""),
		claude("assistant", "t", "u1", `[{"type":"thinking","thinking":"Hm"}]`, ""),
		claude("assistant", "c1", "t", call("1"), ""), claude("assistant", "c2", "c1", call("2"), ""),
		claude("user", "r2", "c2", result("2"), ""), claude("user", "skill", "r2", `"A skill"`, `,"isMeta":true`),
		claude("user", "r1", "c1", result("1"), ""),
		claude("user", "side", "", `"A subagent's task"`, `,"isSidechain":true`),
		`{"type":"attachment","uuid":"q","parentUuid":"r1","attachment":{"type":"queued_command","prompt":"meanwhile"}}`,
		claude("assistant", "a1", "q", `[{"type":"text","text":"Read both."}]`, ""),
		claude("user", "u2", "a1", `"two"`, ""), `{"type":"progress","uuid":"late","parentUuid":"c1"}`,
		claude("assistant", "a2", "u2", `"Two."`, ""), `{"type":"progress","uuid":"later","parentUuid":"c2"}`,
	))
	const first = "> one|[attachment]|[thinking]|[Read]|[Read]|[tool-result]|[injected]|[tool-result]|> meanwhile|Read both.|"
	if w.shows("claude:a", first+"> two|Two."); len(w.page("claude:a", wire.PageQuery{}).Branches) != 0 {
		t.Error("parallel calls made a branch")
	}
	w.add(path, lines(
		claude("user", "u3", "a1", `"three"`, ""), claude("user", "i", "u3", `"[Request interrupted by user]"`, ""),
		`{"type":"system","subtype":"compact_boundary","uuid":"k","parentUuid":null,"logicalParentUuid":"i"}`,
		claude("user", "s", "k", `"This session is being continued"`, `,"isCompactSummary":true`),
		claude("user", "u3", "s", `"three"`, ""),
		claude("user", "n", "s", `"<task-notification>Done</task-notification>"`, ""), claude("user", "u4", "n", `"four"`, ""),
	))
	w.shows("claude:a", first+"> three|[notice]|[compaction]|[injected]|[injected]|> four")
	w.shows("claude:a@"+w.page("claude:a", wire.PageQuery{}).Branches[1].ID, first+"> two|Two.")

	w.put("claude:sub", lines(claude("user", "u", "", `"task"`, `,"isSidechain":true`), claude("assistant", "a", "u", `"Done."`, `,"isSidechain":true`)))
	w.shows("claude:sub", "> task|Done.")
}

func codexItem(role, text string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}}`, role, text)
}

func codexEvent(kind, text string) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":%q,"message":%q,"num_turns":1}}`, kind, text)
}

func TestCodexShowsEachMessageOnce(t *testing.T) {
	w := newWorld(t)
	turn := func(prompt, reply string) string {
		return lines(codexItem("user", prompt), codexEvent("user_message", prompt),
			codexEvent("agent_message", reply), codexEvent("agent_message", reply), codexItem("assistant", reply), codexItem("assistant", reply),
			codexEvent("task_complete", ""))
	}
	path := w.put("codex:a", lines(codexItem("developer", "Rules"), codexItem("user", "<environment_context>x</environment_context>")),
		turn("<b>one</b>", "1"), turn("two", "2"), lines(codexEvent("thread_rolled_back", "")))
	const first = "[injected]|[injected]|> <b>one</b>|1|1"
	w.shows("codex:a", first)
	w.add(path, lines(`{"type":"compacted","payload":{"message":"So far"}}`, codexEvent("context_compacted", "")), turn("three", "3"))
	w.shows("codex:a", first+"|[compaction]|> three|3|3")
	w.shows("codex:a@"+w.page("codex:a", wire.PageQuery{}).Branches[1].ID, first+"|> two|2|2")

	w.put("codex:items", lines(codexItem("user", "a"), codexItem("assistant", "b"), codexItem("user", "a")))
	w.shows("codex:items", "> a|b|> a")
	w.put("codex:events", lines(codexEvent("user_message", "a"), codexEvent("agent_message", "b")))
	w.shows("codex:events", "> a|b")
}

func TestCodexGoesOnFromAnEarlierRollout(t *testing.T) {
	w := newWorld(t)
	kept := lines(`{"type":"session_meta","payload":{}}`, codexEvent("user_message", "one"))
	base := w.putAt("codex:base", "sessions/2026/03/01/rollout-1-base.jsonl", kept, lines(codexEvent("user_message", "taken back")))
	header := fmt.Sprintf(`{"type":"session_meta","payload":{"forked_from_id":"base","history_base":{"thread_id":"base","end_byte_offset":%d}}}`, len(kept))
	w.putAt("codex:fork", "sessions/2026/03/02/rollout-2-fork.jsonl", lines(header, codexEvent("user_message", "two")))
	w.shows("codex:fork", "> one|[forked]|> two")
	w.must(os.Remove(base))
	if parts := w.all("codex:fork", 9); !strings.Contains(parts[0].Text, "is gone") || parts[len(parts)-1].Text != "two" {
		t.Errorf("got %+v", parts)
	}
}

func TestGeminiRewindsRestatementsAndWholeChats(t *testing.T) {
	w := newWorld(t)
	message := func(id, kind, text string) string {
		return fmt.Sprintf(`{"id":%q,"type":%q,"content":%q}`, id, kind, text)
	}
	restated := func(messages ...string) string { return `{"$set":{"messages":[` + strings.Join(messages, ", ") + `]}}` }
	summary := message("s", "user", "<state_snapshot>So far</state_snapshot>")
	w.put("gemini:a", lines(restated(message("0", "user", "<session_context>"), message("1", "user", "one")),
		message("2", "gemini", ""), message("3", "user", "two"), message("2", "gemini", "Late."), `{"$rewindTo":"3"}`, `{"$rewindTo":"nothing"}`,
		restated(summary, message("copy", "user", "one")), message("4", "user", "three"), restated(summary)))
	w.shows("gemini:a", "[injected]|> one|Late.|[compaction]|> three")
	w.shows("gemini:a@"+w.page("gemini:a", wire.PageQuery{}).Branches[1].ID, "[injected]|> one|Late.|> two")

	whole := "\uFEFF{\r\n \"sessionId\": \"s\",\r\n \"messages\": [\r\n  " + message("1", "user", "one") + ",\r\n  " + message("2", "gemini", "Yes.") + "\r\n ]\r\n}\r\n"
	w.putAt("gemini:old", "old.json", whole)
	w.shows("gemini:old", "> one|Yes.")
	w.putAt("gemini:old", "old.json", whole[:60])
	w.shows("gemini:old", "[incomplete]")
}

func TestGrokJoinsChunksAndRewinds(t *testing.T) {
	w := newWorld(t)
	update := func(kind, text, more string) string {
		return fmt.Sprintf(`{"params":{"update":{"sessionUpdate":%q,"content":{"text":%q}%s}}}`, kind, text, more)
	}
	prompt := func(text, meta string) string {
		return update("user_message_chunk", text, `,"_meta":{"promptIndex":`+meta+`}`)
	}
	w.put("grok:a", lines(prompt("one", "0"), update("agent_thought_chunk", "Hm", ""),
		update("agent_message_chunk", "A", ""), update("agent_message_chunk", " ", ""), update("agent_message_chunk", "cart.", ""),
		prompt("two", "1"), update("rewind_marker", "", `,"target_prompt_index":1`), prompt("again", "1"), prompt("Reminder", `2,"hideFromScrollback":true`)))
	w.shows("grok:a", "> one|[thinking]|A cart.|> again|[injected]")
	w.put("grok:chat", lines(`{"type":"user","content":[{"text":"<user_info>x</user_info>"}]}`,
		`{"type":"user","content":[{"text":"<user_query>\none\n</user_query>"}]}`, `{"type":"assistant","content":"Yes."}`))
	w.shows("grok:chat", "[injected]|> one|Yes.")
}

func TestCopilotsEvents(t *testing.T) {
	w := newWorld(t)
	w.put("copilot:a", lines(`{"type":"user.message","data":{"content":"one","transformedContent":"<time>one"}}`,
		`{"type":"user.message","data":{"content":"A skill","source":"skill-x"}}`,
		`{"type":"assistant.message","data":{"content":"Looking.","reasoningText":"Hm"}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"1","toolName":"bash","arguments":{}}}`,
		`{"type":"assistant.message","data":{"content":"A subagent's","parentToolCallId":"1"}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"1","success":false,"error":{"message":"No"}}}`,
		`{"type":"session.compaction_complete","data":{"success":true}}`))
	w.shows("copilot:a", "> one|[injected]|[thinking]|Looking.|[bash]|[failed]|[compaction]")
}
