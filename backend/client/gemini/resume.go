package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
)

// original is the file of a conversation, by a path that outlasts the leg's links. A resumed one also has a stub
// under a later name.
func original(id, transcript string) string {
	dir := resolved(filepath.Dir(transcript))
	if found := findIn(dir, id); found != "" {
		return found
	}
	return filepath.Join(dir, filepath.Base(transcript))
}

// findIn finds the oldest file of a conversation in a folder of chats.
func findIn(chats, id string) string {
	entries, _ := os.ReadDir(chats) // They come sorted, and a name begins with its time.
	for _, entry := range entries {
		if id != "" && strings.HasSuffix(entry.Name(), "-"+id[:min(8, len(id))]+".jsonl") {
			return filepath.Join(chats, entry.Name())
		}
	}
	return ""
}

// locate falls back on the login's own folder of chats.
func locate(login client.Login, conversation client.ConversationSeen) string {
	if !exists(conversation.Transcript) {
		if found := findIn(filepath.Join(projectDir(login), "chats"), conversation.ID); found != "" {
			return found
		}
	}
	return conversation.Transcript
}

// ownerFile says which folder a project's files belong to. Gemini CLI trusts it over its list of projects.
const ownerFile = ".project_root"

func projectRoot(login client.Login) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(resolved(login.Dir))
	}
	return resolved(login.Dir)
}

// projectDir is where a login keeps the files of its folder, or else a free place for them.
func projectDir(login client.Login) string {
	temp, root := configPath(login, "tmp"), projectRoot(login)
	entries, _ := os.ReadDir(temp) // A new home has none.
	for _, entry := range entries {
		if owner, err := os.ReadFile(filepath.Join(temp, entry.Name(), ownerFile)); err == nil && strings.TrimSpace(string(owner)) == root {
			return filepath.Join(temp, entry.Name())
		}
	}
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(root)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	if slug == "" {
		slug = "project"
	}
	name := slug
	for n := 1; exists(filepath.Join(temp, name, ownerFile)) || exists(configPath(login, "history", name, ownerFile)); n++ {
		name = fmt.Sprintf("%s-%d", slug, n)
	}
	return filepath.Join(temp, name)
}

// Carry implements client.Resumer.
func (Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	if err := shelf.CheckName(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	from, project := locate(to, conversation), projectDir(to)
	conversation.Transcript = filepath.Join(resolved(project), "chats", filepath.Base(from))
	_, err := os.Stat(from)
	if owner := filepath.Join(project, ownerFile); err == nil && !exists(owner) {
		err = files.Replace(owner, []byte(projectRoot(to)))
	}
	if err == nil {
		err = homes.CarryTranscript(from, conversation.Transcript)
	}
	if err != nil {
		return client.ConversationSeen{}, fmt.Errorf("carry Gemini CLI's conversation: %w", err)
	}
	return conversation, nil
}

// LastingArgs implements client.Resumer.
func (Client) LastingArgs(args []string) []string {
	passing := strings.Join([]string{promptFlags, modeFlags, conversationFlags, "-y --yolo -m --model -w --worktree"}, " ")
	return parse(args).Flags().Without(strings.Fields(passing)...).Words()
}

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	return parse(args).Has("-r", "--resume", "--session-file", "-w", "--worktree")
}
