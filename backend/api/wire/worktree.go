package wire

import "time"

// Worktree is one row of `belay worktrees`.
type Worktree struct {
	Path   string  `json:"path"`
	Repo   string  `json:"repo" doc:"The main checkout."`
	Branch *string `json:"branch"`
	Main   bool    `json:"main" doc:"It is the main checkout."`
	// Managed and Owner come from Belay's records.
	Managed       bool       `json:"managed" doc:"Belay made it, and so may remove it."`
	Owner         *string    `json:"owner" doc:"agent:NAME or card:ID."`
	Agents        []string   `json:"agents" nullable:"false" doc:"The agents that are running in it."`
	Conversations []string   `json:"conversations" nullable:"false" doc:"Ids in history, newest first."`
	ActiveAt      *time.Time `json:"active_at" doc:"The last activity of a conversation or of git."`
	Uncommitted   *int       `json:"uncommitted" doc:"Files. Null when not counted."`
	Orphaned      bool       `json:"orphaned" doc:"It is among Belay's worktrees, and nothing owns it."`
	Stale         bool       `json:"stale" doc:"A linked worktree with no running agent and no activity for 14 days."`
	Missing       bool       `json:"missing" doc:"Its folder is gone."`
}

// WorktreeQuery narrows the list.
type WorktreeQuery struct {
	Repo    string `query:"repo" doc:"A repository's name or path."`
	NoDirty bool   `query:"no_dirty" doc:"Do not count uncommitted files."`
}

// WorktreeContents is what removing a worktree would have to save. Each list holds at most 100 entries.
type WorktreeContents struct {
	Path        string   `json:"path"`
	Branch      string   `json:"branch"`
	Summary     *string  `json:"summary" doc:"The uncommitted and unlanded work, in words. Removal needs force unless it is null."`
	Uncommitted []string `json:"uncommitted" nullable:"false" doc:"Paths."`
	Unlanded    []string `json:"unlanded" nullable:"false" doc:"Commits: a short id and the subject."`
	Ignored     []string `json:"ignored" nullable:"false" doc:"Paths that any removal sets aside."`
	Obstacle    *string  `json:"obstacle" doc:"Why even force is refused."`
}

// AgentContents is what goes with an agent that is removed.
type AgentContents struct {
	Worktree *WorktreeContents `json:"worktree,omitempty" doc:"Left out when it owns none."`
}

// RemovalOptions say what happens to the worktree of an agent that is removed.
type RemovalOptions struct {
	Force        bool `query:"force" doc:"Rescue uncommitted and unlanded work, and then remove the worktree."`
	KeepWorktree bool `query:"keep_worktree" doc:"Leave the worktree, as an orphan."`
}

// RemovedAgent is one row of `belay rm`.
type RemovedAgent struct {
	Name     string           `json:"name"`
	Worktree *RemovedWorktree `json:"worktree,omitempty" doc:"Left out when it owned none."`
}

// RemovedWorktree says what became of a worktree.
type RemovedWorktree struct {
	Path    string  `json:"path"`
	Removed bool    `json:"removed" doc:"False when the folder was left."`
	Note    *string `json:"note" doc:"What was left, and why, as a sentence."`
	Rescue  *Rescue `json:"rescue,omitempty" doc:"Left out when nothing needed saving."`
}

// Rescue is what was saved from a worktree, and one row of `belay worktrees rescued`.
type Rescue struct {
	At       time.Time `json:"at"`
	Path     string    `json:"path" doc:"Where the worktree was."`
	Repo     string    `json:"repo"`
	Summary  *string   `json:"summary" doc:"What the ref holds, in words."`
	Ref      *string   `json:"ref"`
	Command  *string   `json:"command" doc:"A shell command that brings the ref back as a worktree."`
	SetAside *string   `json:"set_aside" doc:"The folder that holds its ignored files."`
}
