package pi

import (
	"cmp"
	"io/fs"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// Home implements client.Historian. A folder that the user chose for sessions takes the place of Pi's own.
func (Client) Home(login client.Login) string {
	home := agentDir(login)
	return pathFor(login, cmp.Or(login.Env.Get("PI_CODING_AGENT_SESSION_DIR"), readJSON(home, "settings.json").Get("sessionDir").Str, home))
}

// List implements client.Historian. A chosen folder has its sessions at the top, perhaps among other files.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	for _, entry := range shelf.Entries(home, ".") {
		if stored, ok := shelf.File(".", entry, ".jsonl"); ok && idIn(stored.Known.ID) != "" {
			found = append(found, stored)
		}
	}
	entries, err := shelf.Top(home, "sessions")
	found = append(found, shelf.Walk(home, "sessions", entries)...)
	for i := range found {
		found[i].Known.ID = idIn(found[i].Known.ID)
	}
	return found, err
}

// idIn reads the name <time>_<id>.
func idIn(name string) string {
	_, id, _ := strings.Cut(name, "Z_")
	return id
}

// Skim implements client.Skimmer. It reads every branch of the tree.
func (Client) Skim(summary *client.Summary, line []byte) []client.Turn {
	switch record := shelf.View(line); record.Get("type").Str {
	case "session":
		shelf.First(&summary.ID, record.Get("id").Str)
		shelf.First(&summary.Dir, record.Get("cwd").Str)
		summary.Saw(foreign.Time(record.Get("timestamp")))
	case "session_info":
		if foreign.Valid(record.Raw) { // An empty name takes back the last one.
			summary.Name = strings.Clone(shelf.Clip(record.Get("name").Str))
		}
	case "message":
		summary.Saw(foreign.Time(record.Get("timestamp")))
		role := record.Get("message.role").Str
		if role != "user" && role != "assistant" || !foreign.Valid(record.Raw) {
			return nil
		}
		text := textOf(record.Get("message.content"))
		if role == "user" {
			return shelf.Prompt(summary, ownWords(text))
		}
		return shelf.Say(role, text)
	}
	return nil
}
