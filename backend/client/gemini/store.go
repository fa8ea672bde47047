package gemini

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// maxStub is more than the context that a stub holds.
const maxStub = 256 << 10

// Home implements client.Historian.
func (Client) Home(login client.Login) string { return configPath(login) }

// List implements client.Historian. A chat's name has only the start of its id.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	projects, err := shelf.Top(home, "tmp")
	owners := map[string]string{}
	for dir, name := range gjson.Get(shelf.Text(home, "projects.json"), "projects").Map() {
		owners[name.Str] = dir
		owners[fmt.Sprintf("%x", sha256.Sum256([]byte(dir)))] = dir // Old versions named a project so.
	}
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		dir := path.Join("tmp", project.Name())
		chats := chatsIn(home, path.Join(dir, "chats"))
		if chats == nil {
			continue
		}
		owner := cmp.Or(strings.TrimSpace(shelf.Text(home, path.Join(dir, ownerFile))), owners[project.Name()])
		for _, chat := range chats {
			chat.Known.Dir = owner
			found = append(found, chat)
		}
	}
	return found, err
}

func chatsIn(home fs.FS, dir string) (found []client.Stored) {
	entries, begun := shelf.Entries(home, dir), map[string]bool{}
	for i, entry := range entries {
		if entry.IsDir() {
			below := path.Join(dir, entry.Name())
			for _, stored := range shelf.Walk(home, below, shelf.Entries(home, below)) {
				stored.Known.Parent, stored.Known.Hidden = entry.Name(), true
				found = append(found, stored)
			}
		}
		suffix := path.Ext(entry.Name())
		stored, ok := shelf.File(dir, entry, suffix)
		if !ok || suffix != ".json" && suffix != ".jsonl" || !strings.HasPrefix(entry.Name(), "session-") {
			continue
		}
		// A whole document that is resumed is written out again as lines, beside itself.
		if stored.Whole = suffix == ".json"; i+1 < len(entries) && entries[i+1].Name() == entry.Name()+"l" {
			continue
		}
		shortID := stored.Known.ID[len(stored.Known.ID)-8:]
		if stored.Known.ID = ""; !begun[shortID] || !isStub(home, stored) {
			found, begun[shortID] = append(found, stored), true
		}
	}
	return found
}

// isStub knows the second file that resuming leaves, which has the conversation's id and none of its messages.
func isStub(home fs.FS, stored client.Stored) bool {
	return !stored.Whole && stored.Size <= maxStub &&
		!slices.ContainsFunc(slices.Collect(shelf.Lines(home, stored.Path)), func(line gjson.Result) bool { return line.Get("id").Exists() })
}

// Skim implements client.Skimmer.
func (Client) Skim(summary *client.Summary, line []byte) (turns []client.Turn) {
	record := shelf.View(line)
	var first string
	record.ForEach(func(key, _ gjson.Result) bool { first = key.Str; return false })
	switch {
	case first == "$set":
		shelf.Set(&summary.Generated, shelf.Clip(record.Get("$set.summary").Str))
	case first != "sessionId" && record.Get("type").Exists():
		turns = skimMessage(summary, record)
	case record.Get("sessionId").Str != "":
		shelf.First(&summary.ID, record.Get("sessionId").Str)
		shelf.Set(&summary.Generated, shelf.Clip(record.Get("summary").Str))
		summary.Saw(foreign.Time(record.Get("startTime")))
		summary.Hidden = summary.Hidden || record.Get("kind").Str == "subagent"
		for _, message := range record.Get("messages").Array() {
			turns = append(turns, skimMessage(summary, message)...)
		}
	}
	return turns
}

// skimMessage keeps in Summary.Memo the id of the last one that said something, since a message is written again.
func skimMessage(summary *client.Summary, message gjson.Result) []client.Turn {
	kind, id := message.Get("type").Str, message.Get("id").Str
	if kind != "user" && kind != "gemini" {
		return nil
	}
	summary.Saw(foreign.Time(message.Get("timestamp")))
	if id != "" && id == summary.Memo {
		return nil
	}
	content := message.Get("content")
	text := textOf(content)
	if strings.TrimSpace(text) == "" || content.Get("#(functionResponse)").Exists() || !foreign.Valid(message.Raw) {
		return nil
	}
	shelf.Set(&summary.Memo, id)
	if kind == "gemini" {
		return shelf.Say("assistant", text)
	}
	return shelf.Prompt(summary, ownWords(text))
}
