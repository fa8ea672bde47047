package grok

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// historyName is the file of what the model was sent. It stands in for a conversation that has no updates.
const historyName = "chat_history.jsonl"

// Home implements client.Historian.
func (Client) Home(login client.Login) string { return homeDir(login) }

// List implements client.Historian.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	projects, err := shelf.Top(home, "sessions")
	pids := map[string]int{}
	for _, active := range gjson.Parse(shelf.Text(home, "active_sessions.json")).Array() {
		pids[active.Get("session_id").Str] = max(0, int(active.Get("pid").Int()))
	}
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		for _, entry := range shelf.Entries(home, path.Join("sessions", project.Name())) {
			if !entry.IsDir() {
				continue
			}
			dir := path.Join("sessions", project.Name(), entry.Name())
			if stored, ok := shelf.FirstOf(home, dir, transcriptName, historyName); ok {
				stored.PID, stored.Known = pids[entry.Name()], summaryOf(entry.Name(), shelf.Text(home, path.Join(dir, "summary.json")))
				found = append(found, stored)
			}
		}
	}
	if slices.ContainsFunc(found, func(stored client.Stored) bool { return stored.Known.Hidden && stored.Known.Parent == "" }) {
		findParents(home, found)
	}
	return found, err
}

// findParents reads the folder in which a conversation describes each of its subagents.
func findParents(home fs.FS, found []client.Stored) {
	parents := map[string]string{}
	for _, parent := range found {
		dir := path.Join(path.Dir(parent.Path), "subagents")
		for _, entry := range shelf.Entries(home, dir) {
			meta := shelf.Text(home, path.Join(dir, entry.Name(), "meta.json"))
			parents[cmp.Or(gjson.Get(meta, "child_session_id").Str, entry.Name())] = parent.Known.ID
		}
	}
	for i, stored := range found {
		found[i].Known.Parent = cmp.Or(stored.Known.Parent, parents[stored.Known.ID])
	}
}

func summaryOf(id, text string) client.Summary {
	side := gjson.Parse(text)
	known := client.Summary{
		ID: id, Dir: side.Get("info.cwd").Str, Branch: side.Get("head_branch").Str,
		Repo:      cmp.Or(side.Get("source_workspace_dir").Str, strings.TrimSuffix(side.Get("git_root_dir").Str, "/")),
		Generated: shelf.Clip(cmp.Or(side.Get("generated_title").Str, side.Get("session_summary").Str)),
		Hidden:    side.Get("hidden").Bool(),
	}
	if side.Get("title_is_manual").Bool() {
		known.Name, known.Generated = known.Generated, ""
	}
	if strings.HasPrefix(side.Get("session_kind").Str, "subagent") { // A fork has a parent too.
		known.Hidden, known.Parent = true, side.Get("parent_session_id").Str
	}
	known.Saw(foreign.Time(side.Get("created_at")))
	known.Saw(cmp.Or(foreign.Time(side.Get("last_active_at")), foreign.Time(side.Get("updated_at"))))
	return known
}

// Skim implements client.Skimmer.
func (Client) Skim(summary *client.Summary, line []byte) []client.Turn {
	record := shelf.View(line)
	role, text := "", ""
	switch kind := record.Get("params.update.sessionUpdate").Str; kind {
	case "user_message_chunk":
		role, text = "user", ownWords(record.Get("params.update"))
	case "agent_message_chunk":
		role, text = "assistant", record.Get("params.update.content.text").Str
	case "":
		role, text = sentToModel(record)
	}
	if role == "" || !foreign.Valid(record.Raw) {
		return nil
	}
	if written := record.Get("params._meta.agentTimestampMs").Int(); written > 0 {
		summary.Saw(foreign.Milliseconds(written))
	}
	if role == "user" {
		return shelf.Prompt(summary, text)
	}
	return shelf.Say(role, text)
}

// sentToModel reads a record of historyName, where Grok's own context is in tags and the person's words may be.
func sentToModel(record gjson.Result) (role, text string) {
	if role = record.Get("type").Str; role != "user" && role != "assistant" || record.Get("synthetic_reason").Str != "" {
		return "", ""
	}
	parts := []string{record.Get("content").Str}
	for _, part := range record.Get("content.#.text").Array() {
		parts = append(parts, part.Str)
	}
	text = strings.Join(parts, "")
	if _, query, wrapped := strings.Cut(text, "<user_query>"); wrapped && role == "user" {
		text, _, _ = strings.Cut(query, "</user_query>")
	} else if role == "user" && strings.HasPrefix(strings.TrimSpace(text), "<") {
		return "", ""
	}
	return role, text
}
