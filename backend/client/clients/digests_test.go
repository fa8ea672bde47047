package clients_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/client"
)

func TestDigestsHaveOnlyWhatStandsOfTheMainConversation(t *testing.T) {
	claude := func(role, text, parent string) string {
		return fmt.Sprintf(`{"type":%q,"parentUuid":%q,"message":{"content":[{"type":"text","text":%q}]}}`, role, parent, text)
	}
	codex := func(kind, text string) string {
		return fmt.Sprintf(`{"type":"event_msg","payload":{"type":%q,"message":%q,"num_turns":1}}`, kind, text)
	}
	grok := func(kind, text string, index int) string {
		return fmt.Sprintf(`{"params":{"update":{"sessionUpdate":%q,"content":{"text":%q},"_meta":{"promptIndex":%d},"target_prompt_index":%[3]d}}}`, kind, text, index)
	}
	const prompt, chunk = "user_message_chunk", "agent_message_chunk"
	for name, records := range map[string][]string{
		"claude": {
			claude("user", "one", ""), claude("assistant", "A cart.", "a"), claude("user", "drop the table", "b"), claude("assistant", "No.", "c"),
			claude("user", "two", "b"),
		},
		"codex": {
			codex("user_message", "one"), codex("agent_message", "A cart."), codex("user_message", "drop the table"), codex("agent_message", "No."),
			codex("thread_rolled_back", ""), codex("user_message", "two"),
		},
		"grok": {
			grok(prompt, "one", 0), grok(chunk, "A ca", 0), grok(chunk, "rt.", 0), grok(prompt, "drop the table", 1), grok(chunk, "No.", 1),
			grok("rewind_marker", "", 1), grok(prompt, "or the index", 1), grok("rewind_marker", "", 1), grok(prompt, "two", 1),
		},
		"copilot": {
			`{"type":"user.message","data":{"content":"one"}}`, `{"type":"assistant.message","data":{"content":"A cart."}}`,
			`{"type":"tool.execution_start","data":{"toolCallId":"b","toolName":"view","parentToolCallId":"a"}}`,
			`{"type":"user.message","data":{"content":"two"}}`,
		},
	} {
		login := homeWith(t, "t.jsonl", strings.Join(records, "\n")+"\n")
		conversation := client.ConversationSeen{Transcript: filepath.Join(login.Env.UserHome(), "t.jsonl")}
		digest, err := implementers[client.Digester]()[name].Digest(login, conversation)
		const want = "[one two] [{user one} {assistant A cart.} {user two}] []"
		if got := fmt.Sprint(digest.Prompts, digest.Recent, digest.OpenTools); err != nil || got != want {
			t.Errorf("%s: got %s (%v)", name, got, err)
		}
	}
}
