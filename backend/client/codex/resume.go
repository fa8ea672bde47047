package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/homes"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
)

// conversationFlags choose the conversation, or where it starts.
func conversationFlags() []string {
	return []string{"--last", "--all", "--include-non-interactive", "--worktree"}
}

// LastingArgs implements client.Resumer.
func (Client) LastingArgs(args []string) []string {
	once := strings.Fields(`-m --model -i --image -s --sandbox -a --ask-for-approval --full-auto --approve-for-me
		--not-so-yolo --yolo --dangerously-bypass-approvals-and-sandbox`)
	line := parse(args).Flags().Without(slices.Concat(once, conversationFlags())...)
	line.Args = slices.DeleteFunc(line.Args, func(arg argv.Arg) bool {
		key, _, _ := strings.Cut(arg.Value, "=")
		return (arg.Flag == "-c" || arg.Flag == "--config") &&
			slices.Contains([]string{"model", "sandbox_mode", "approval_policy"}, strings.TrimSpace(key))
	})
	return line.Words()
}

// resuming puts the request's conversation in the place of any that the line chose.
func resuming(line argv.Line, request client.LaunchRequest) argv.Line {
	if subcommand(line) != "" {
		line = line.Flags()
	}
	words := []string{"resume", request.Resume.ID}
	// Codex would ask which folder to use, if the conversation was last in another.
	if !line.Has("-C", "--cd") {
		words = append(words, "--cd", request.Login.Dir)
	}
	return parse(append(words, line.Without(conversationFlags()...).Words()...))
}

// Carry implements client.Resumer. Codex finds a rollout that is in the same place under its home.
func (Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	if err := shelf.CheckID(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	if _, err := os.Stat(conversation.Transcript); err != nil {
		return client.ConversationSeen{}, fmt.Errorf("find Codex's conversation: %w", err)
	}
	if filepath.Base(filepath.Dir(conversation.Transcript)) == "archived_sessions" {
		return client.ConversationSeen{}, fmt.Errorf("the conversation is archived: run `codex unarchive %s` first", conversation.ID)
	}
	from, home := homeOf(conversation.Transcript), homeDir(to)
	if from == "" {
		return client.ConversationSeen{}, fmt.Errorf("%s is not among the sessions of a home of Codex", conversation.Transcript)
	}
	if homes.Same(from, home) {
		return conversation, nil
	}
	there := func(rollout string) string { return filepath.Join(home, rollout[len(from):]) }
	rollouts, err := withRelatives(from, filepath.Clean(conversation.Transcript))
	// The conversation's own comes last, so one that can be found is whole.
	for i := len(rollouts) - 1; i >= 0 && err == nil; i-- {
		err = homes.CarryTranscript(rollouts[i], there(rollouts[i]))
	}
	carried := client.ConversationSeen{ID: conversation.ID, Transcript: there(filepath.Clean(conversation.Transcript))}
	if err == nil {
		err = repoint(home, carried)
	}
	if err != nil {
		return client.ConversationSeen{}, fmt.Errorf("carry Codex's conversation to %s: %w", home, err)
	}
	return carried, nil
}

// homeOf reads <home>/sessions/<year>/<month>/<day>/<rollout>.
func homeOf(rollout string) string {
	if sessions := filepath.Join(rollout, "../../../.."); filepath.Base(sessions) == "sessions" {
		return filepath.Dir(sessions)
	}
	return ""
}

// withRelatives lists a rollout, those that it goes on from after a fork or a rewind, and those of its subagents.
func withRelatives(home, rollout string) ([]string, error) {
	rollouts, seen := []string{rollout}, map[string]bool{"": true}
	var lost error
	add := func(id string, needed bool) {
		if seen[id] {
			return
		}
		seen[id] = true
		if path := findRollout(home, id); path == "" && needed {
			lost = fmt.Errorf("its earlier part, %s, is gone", id)
		} else if path != "" && !slices.Contains(rollouts, path) {
			rollouts = append(rollouts, path)
		}
	}
	for i := 0; i < len(rollouts); i++ { //nolint:intrange // The list grows meanwhile.
		_, err := files.Lines(rollouts[i], 0, func(line []byte) {
			switch r := parseRecord(line); r.kind {
			case "session_meta":
				add(r.payload.Get("history_base.thread_id").Str, i == 0)
			case "event_msg/item_completed":
				add(r.payload.Get("item.agent_thread_id").Str, false)
				for id := range r.payload.Get("item.agents_states").Map() {
					add(id, false)
				}
			}
		})
		if err := errors.Join(err, lost); err != nil {
			return nil, err
		}
	}
	return rollouts, nil
}

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	line := parse(args)
	return subcommand(line) == "resume" || subcommand(line) == "fork" || line.Has("-C", "--cd", "--worktree")
}
