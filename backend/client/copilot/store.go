package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
	"belay/backend/foreign"
)

const sessions = "session-state"

// Home implements client.Historian.
func (Client) Home(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get("COPILOT_HOME"), filepath.Join(login.Env.UserHome(), ".copilot")))
}

// List implements client.Historian. Old versions kept one file where newer ones keep a folder.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	entries, err := shelf.Top(home, sessions)
	for _, entry := range entries {
		stored, ok := shelf.File(sessions, entry, ".jsonl")
		if dir := path.Join(sessions, entry.Name()); entry.IsDir() {
			stored, ok = shelf.FirstOf(home, dir, "events.jsonl")
			stored.Known = summaryOf(entry.Name(), shelf.Text(home, path.Join(dir, "workspace.yaml")))
		}
		if ok {
			found = append(found, stored)
		}
	}
	return found, err
}

func summaryOf(id, workspace string) client.Summary {
	fields := map[string]string{}
	if yaml.Unmarshal([]byte(workspace), &fields) != nil {
		for line := range strings.Lines(workspace) { // One torn line must not cost the others.
			_ = yaml.Unmarshal([]byte(line), &fields)
		}
	}
	known := client.Summary{
		ID: id, Name: shelf.Clip(fields["name"]), Generated: shelf.Clip(fields["summary"]),
		Dir: fields["cwd"], Repo: fields["git_root"], Branch: fields["branch"],
	}
	// Its updated_at can lag behind the events, which then tell the end.
	known.Started, _ = time.Parse(time.RFC3339, fields["created_at"])
	return known
}

// Skim implements client.Skimmer.
func (Client) Skim(summary *client.Summary, line []byte) []client.Turn {
	record := shelf.View(line)
	kind := record.Get("type").Str
	if kind != "session.start" && kind != "user.message" && kind != "assistant.message" || !foreign.Valid(record.Raw) {
		return nil
	}
	summary.Saw(foreign.Time(record.Get("timestamp")))
	switch data := record.Get("data"); {
	case kind == "session.start":
		shelf.First(&summary.Dir, data.Get("context.cwd").Str)
		shelf.First(&summary.Branch, data.Get("context.branch").Str)
	case isSubagents(record):
	case kind == "assistant.message":
		return shelf.Say("assistant", data.Get("content").Str)
	case cmp.Or(data.Get("source").Str, "user") == "user": // A skill's text has another source.
		return shelf.Prompt(summary, data.Get("content").Str)
	}
	return nil
}

// Digest implements client.Digester.
func (c Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	var gathered digest.Builder
	_, err := files.Lines(conversation.Transcript, 0, func(line []byte) {
		gathered.Add(c.Skim(&client.Summary{}, line))
		record := gjson.ParseBytes(line)
		if isSubagents(record) {
			return
		}
		switch data := record.Get("data"); record.Get("type").Str {
		case "tool.execution_start":
			gathered.Call(data.Get("toolCallId").Str, digest.ToolLine(data.Get("toolName").Str, data.Get("arguments"), "command", "path", "pattern"))
		case "tool.execution_complete":
			gathered.Tools.Take(data.Get("toolCallId").Str)
		}
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Copilot CLI's events: %w", err)
	}
	return gathered.Digest(), nil
}
