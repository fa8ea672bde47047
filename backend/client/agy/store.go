package agy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

const (
	// promptsFile has a line for each prompt of every conversation.
	promptsFile = "history.jsonl"
	// databases is the folder of the conversations themselves, which are never opened.
	databases = "conversations"
)

var titleField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)title\s*:\s*("(?:[^"\\]|\\.)*")`) })

// Home implements client.Historian.
func (Client) Home(login client.Login) string {
	return filepath.Join(login.Env.UserHome(), ".gemini", "antigravity-cli")
}

// List implements client.Historian.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	places := map[string]int{}
	for line := range shelf.Lines(home, promptsFile) {
		id := line.Get("conversationId").Str
		if shelf.CheckName(id) != nil {
			continue
		}
		if _, seen := places[id]; !seen {
			id = strings.Clone(id)
			places[id], found = len(found), append(found, client.Stored{Path: path.Join(databases, id+".db"), Known: client.Summary{ID: id}})
		}
		known := &found[places[id]].Known
		shelf.First(&known.Dir, line.Get("workspace").Str)
		shelf.Prompt(known, typed(line))
		if written := line.Get("timestamp").Int(); written > 0 {
			known.Saw(foreign.Milliseconds(written))
		}
	}
	beside := func(dir, suffix string, read func(file client.Stored, known *client.Summary)) {
		for _, entry := range shelf.Entries(home, dir) {
			file, _ := shelf.File(dir, entry, suffix)
			if place, listed := places[file.Known.ID]; listed {
				read(file, &found[place].Known)
			}
		}
	}
	beside("annotations", ".pbtxt", func(file client.Stored, known *client.Summary) { known.Name = titleIn(shelf.Text(home, file.Path)) })
	// The lock outlasts the process, so it tells of activity and not of life.
	beside("presence", ".lock", func(file client.Stored, known *client.Summary) { known.Saw(file.Modified.UTC()) })
	for i := range found {
		found[i].Modified = found[i].Known.Updated
	}
	return found, nil
}

func typed(line gjson.Result) string {
	if line.Get("type").Str == "slash_command" {
		return ""
	}
	return line.Get("display").Str
}

func titleIn(annotation string) string {
	match := titleField().FindStringSubmatch(annotation)
	if match == nil {
		return ""
	}
	title, _ := strconv.Unquote(strings.ReplaceAll(match[1], `\'`, "'"))
	return shelf.Clip(title)
}

// promptsOf is all that can be read of a conversation that has no log.
func promptsOf(home, id string) client.Digest {
	var gathered digest.Builder
	for line := range shelf.Lines(os.DirFS(home), promptsFile) {
		if line.Get("conversationId").Str == id {
			gathered.Prompt(typed(line))
		}
	}
	return gathered.Digest()
}
