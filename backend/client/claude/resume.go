package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
)

// conversationFlags choose the conversation, or where it starts.
func conversationFlags() []string {
	return strings.Fields(`-c --continue -r --resume --session-id --fork-session --from-pr --teleport -w --worktree --tmux`)
}

// LastingArgs implements client.Resumer.
func (Client) LastingArgs(args []string) []string {
	once := strings.Fields(`--model --permission-mode --dangerously-skip-permissions --prefill --file`)
	return parse(args).Flags().Without(slices.Concat(once, conversationFlags())...).Words()
}

// Carry implements client.Resumer. A transcript is <home>/projects/<folder>/<id>.jsonl.
func (Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	if err := shelf.CheckID(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	if _, err := os.Stat(conversation.Transcript); err != nil {
		return client.ConversationSeen{}, fmt.Errorf("find Claude Code's conversation: %w", err)
	}
	project := filepath.Dir(conversation.Transcript)
	from, home := filepath.Dir(filepath.Dir(project)), configDir(to)
	if homes.Same(from, home) {
		return conversation, nil
	}
	id := conversation.ID
	carried := client.ConversationSeen{ID: id, Transcript: filepath.Join(home, "projects", filepath.Base(project), id+".jsonl")}
	// The transcript comes last, so a conversation that can be found is whole.
	err := errors.Join(homes.Copy(filepath.Join(project, id), strings.TrimSuffix(carried.Transcript, ".jsonl")),
		carryBelongings(conversation, from, home))
	if err == nil {
		err = homes.CarryTranscript(conversation.Transcript, carried.Transcript)
	}
	if err != nil {
		return client.ConversationSeen{}, fmt.Errorf("carry Claude Code's conversation to %s: %w", home, err)
	}
	return carried, nil
}

// carryBelongings copies what is kept outside the project's folder: to-dos, plans and the backups for a rewind.
func carryBelongings(conversation client.ConversationSeen, from, to string) error {
	id := conversation.ID
	paths, _ := fs.Glob(os.DirFS(from), "todos/"+id+"-agent-*.json")
	paths = append(paths, "file-history/"+id)
	_, err := files.Lines(conversation.Transcript, 0, func(line []byte) {
		slug := gjson.GetBytes(line, "slug").Str
		if plan := "plans/" + slug + ".md"; isName(slug) && !slices.Contains(paths, plan) {
			paths = append(paths, plan)
		}
	})
	for _, path := range paths {
		err = errors.Join(err, homes.Copy(filepath.Join(from, path), filepath.Join(to, path)))
	}
	// With agent teams on, the list has the second name.
	for _, list := range []string{id, "session-" + id[:min(8, len(id))]} {
		err = errors.Join(err, homes.Mirror(filepath.Join(from, "tasks", list), filepath.Join(to, "tasks", list)))
	}
	return err
}

func isName(text string) bool { return text != "" && !strings.ContainsAny(text, `/\.*?[`) }

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	return parse(args).Has("-c", "--continue", "-r", "--resume", "--from-pr", "--teleport", "-w", "--worktree")
}
