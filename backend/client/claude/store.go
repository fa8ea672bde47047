package claude

import (
	"io/fs"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// Home implements client.Historian.
func (Client) Home(login client.Login) string { return configDir(login) }

// List implements client.Historian.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	projects, err := shelf.Top(home, "projects")
	pids := livePIDs(home)
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		dir := path.Join("projects", project.Name())
		for _, entry := range shelf.Entries(home, dir) {
			if stored, ok := shelf.File(dir, entry, ".jsonl"); ok {
				// Old versions kept subagents beside their parents.
				stored.PID, stored.Known.Hidden = pids[stored.Known.ID], strings.HasPrefix(entry.Name(), "agent-")
				found = append(found, stored)
			} else if entry.IsDir() && shelf.IsUUID(entry.Name()) {
				found = append(found, subagentsIn(home, path.Join(dir, entry.Name(), "subagents"), entry.Name())...)
			}
		}
	}
	return found, err
}

func subagentsIn(home fs.FS, dir, parent string) (found []client.Stored) {
	for _, stored := range shelf.Walk(home, dir, shelf.Entries(home, dir)) {
		if stored.Known.ID != "journal" { // A workflow's log of its steps.
			stored.Known.Parent, stored.Known.Hidden = parent, true
			found = append(found, stored)
		}
	}
	return found
}

// livePIDs reads the file that each process keeps about itself. A crash leaves one behind, so the newest wins.
func livePIDs(home fs.FS) map[string]int {
	pids, newest := map[string]int{}, map[string]int64{}
	for _, entry := range shelf.Entries(home, "sessions") {
		if file, ok := shelf.File("sessions", entry, ".json"); ok {
			marker := gjson.Parse(shelf.Text(home, file.Path))
			if id, at := marker.Get("sessionId").Str, file.Modified.UnixNano(); pids[id] == 0 || at > newest[id] {
				pids[id], newest[id] = max(0, int(marker.Get("pid").Int())), at
			}
		}
	}
	return pids
}

// What Summary.Memo says of the messages so far.
const (
	sidechainOnly = "sidechain"
	mainThread    = "main"
)

// Skim implements client.Skimmer.
func (Client) Skim(summary *client.Summary, line []byte) []client.Turn {
	record := shelf.View(line)
	switch kind := record.Get("type").Str; kind {
	case "user", "assistant":
		return skimMessage(summary, kind, record)
	case "attachment":
		if command := record.Get("attachment"); command.Get("type").Str == "queued_command" && byPerson(command) && foreign.Valid(record.Raw) {
			return skimPrompt(summary, textOf(command.Get("prompt")))
		}
	case "custom-title":
		shelf.Set(&summary.Name, shelf.Clip(record.Get("customTitle").Str))
	case "ai-title":
		shelf.Set(&summary.Generated, shelf.Clip(record.Get("aiTitle").Str))
	case "worktree-state":
		shelf.Set(&summary.Repo, record.Get("worktreeSession.originalCwd").Str)
	case "relocated": // The transcript has moved to another folder's project.
		shelf.Set(&summary.Dir, record.Get("relocatedCwd").Str)
	case "history-suppression":
		summary.Hidden, summary.Memo = true, mainThread
	}
	return nil
}

func skimMessage(summary *client.Summary, kind string, record gjson.Result) []client.Turn {
	var message gjson.Result
	var sidechain bool
	var at gjson.Result
	var session, agent, dir, branch string
	record.ForEach(func(key, value gjson.Result) bool { // One pass, since most fields come after a tool's output.
		switch key.Str {
		case "message":
			message = value
		case "isSidechain":
			sidechain = value.Bool()
		case "timestamp":
			at = value
		case "sessionId":
			session = value.Str
		case "agentId":
			agent = value.Str
		case "cwd":
			dir = value.Str
		case "gitBranch":
			branch = value.Str
		}
		return true
	})
	summary.Saw(foreign.Time(at))
	switch {
	case sidechain && summary.Memo == mainThread:
		return nil
	case sidechain:
		if summary.Hidden, summary.Memo = true, sidechainOnly; agent != "" {
			shelf.First(&summary.Parent, session)
		}
	case summary.Memo == sidechainOnly:
		summary.Hidden, summary.Parent, summary.Prompt = false, "", ""
		fallthrough
	default:
		summary.Memo = mainThread
	}
	// Later records follow the shell's cd, but a conversation is resumed from where it began.
	shelf.First(&summary.Dir, dir)
	if branch != "HEAD" {
		shelf.Set(&summary.Branch, branch)
	}
	if kind == "user" && message.Get("content.0.tool_use_id").Exists() {
		return nil
	}
	switch text := textOf(message.Get("content")); {
	case text == "" || !foreign.Valid(record.Raw):
	case kind == "assistant" && message.Get("model").Str != synthetic:
		return shelf.Say(kind, text)
	case kind == "user" && byPerson(record):
		return skimPrompt(summary, text)
	}
	return nil
}

func skimPrompt(summary *client.Summary, text string) []client.Turn {
	switch words := ownWords(text); {
	case isClientCommand(text, words):
		return nil
	case strings.HasPrefix(words, "<"):
		return shelf.Say("user", words)
	default:
		return shelf.Prompt(summary, words)
	}
}
