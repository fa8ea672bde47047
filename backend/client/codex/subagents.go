package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/files"
)

// Codex has two sets of subagent tools. The older names a subagent by its thread and the newer by a path, such as
// /root/scan. Its hooks report no end but a good one, so the rollout is the source.

func subagentFacts(r record) []client.Fact {
	item, text := r.payload.Get("item"), r.payload.Get("content.0.text").Str
	switch r.kind {
	case "event_msg/item_completed":
		return activityFacts(item)
	case "response_item/function_call":
		return followUp(r.payload)
	case "response_item/agent_message":
		if strings.HasPrefix(text, finalAnswer) {
			return []client.Fact{client.SubagentEnded{ID: r.payload.Get("author").Str}}
		}
	case "response_item/message":
		if notice, ok := strings.CutPrefix(text, subagentNotice); ok && r.payload.Get("role").Str == "user" {
			if news := gjson.Parse(notice); !isRunning(news.Get("status")) {
				return []client.Fact{client.SubagentEnded{ID: news.Get("agent_path").Str}}
			}
		}
	}
	return nil
}

const (
	finalAnswer    = "Message Type: FINAL_ANSWER"
	subagentNotice = "<subagent_notification>"
)

func isRunning(status gjson.Result) bool {
	return status.Str == "pending_init" || status.Str == "running"
}

func activityFacts(item gjson.Result) (facts []client.Fact) {
	switch item.Get("type").Str {
	case "SubAgentActivity":
		switch path := item.Get("agent_path").Str; item.Get("kind").Str {
		case "started":
			facts = append(facts, client.SubagentStarted{ID: path})
		case "completed", "interrupted":
			facts = append(facts, client.SubagentEnded{ID: path})
		}
	case "CollabAgentToolCall":
		tool := item.Get("tool").Str
		item.Get("agents_states").ForEach(func(id, status gjson.Result) bool {
			switch {
			case tool == "send_input" && item.Get("status").Str == "completed", tool == "spawn_agent" && isRunning(status):
				facts = append(facts, client.SubagentStarted{ID: id.Str})
			case tool == "close_agent", !isRunning(status):
				facts = append(facts, client.SubagentEnded{ID: id.Str})
			}
			return true
		})
	}
	return facts
}

// followUp reads the call that gives a subagent more work, since its activity looks like that of a mere message.
func followUp(call gjson.Result) []client.Fact {
	target := gjson.Get(call.Get("arguments").Str, "target").Str
	if call.Get("name").Str != "followup_task" || target == "" {
		return nil
	}
	if isThread := strings.Contains(target, "-"); !isThread && !strings.HasPrefix(target, "/") {
		target = "/root/" + target
	}
	return []client.Fact{client.SubagentStarted{ID: target}}
}

// StillRunning implements client.SubagentChecker. A subagent that fails between two turns writes only to its own rollout.
func (Client) StillRunning(conversation client.ConversationSeen, ids []string) []string {
	home, threads := homeOf(conversation.Transcript), map[string]string{}
	err := readHistory(home, conversation.Transcript, func(r record) {
		if item := r.payload.Get("item"); r.kind == "event_msg/item_completed" {
			thread := strings.Clone(item.Get("agent_thread_id").Str)
			threads[strings.Clone(item.Get("agent_path").Str)], threads[thread] = thread, thread
			for id := range item.Get("agents_states").Map() {
				threads[strings.Clone(id)] = strings.Clone(id)
			}
		}
	})
	if err != nil {
		return ids
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return threads[id] == "" || hasEnded(findRollout(home, threads[id]))
	})
}

func hasEnded(rollout string) (ended bool) {
	_, _ = files.Lines(rollout, 0, func(line []byte) { // One that has only just started has no rollout yet.
		switch parseRecord(line).kind {
		case "event_msg/task_started":
			ended = false
		case "event_msg/task_complete", "event_msg/turn_aborted":
			ended = true
		}
	})
	return ended
}
