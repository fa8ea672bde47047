package client

import (
	"io/fs"
	"time"
)

// Historian is a client whose store of conversations can be listed. It need not run in a terminal.
type Historian interface {
	Client
	// Home is the folder of a login's store. Only the login's Env and Dir are set.
	Home(login Login) string
	// List finds every conversation in a home, subagents' too. It runs often, so it reads folders and small side files
	// and never a transcript. The folders that it reads are watched. A store that does not exist yet is empty.
	List(home fs.FS) ([]Stored, error)
}

// Housekeeper is a Historian that writes other files beside its conversations, even when it is idle.
type Housekeeper interface {
	// IsHousekeeping reports whether a change to the file at path cannot change what List finds.
	IsHousekeeping(path string) bool
}

// Skimmer is a Historian whose transcripts can be read.
type Skimmer interface {
	// Skim folds one record into a summary, and returns what the person and the model said in it, without tool calls,
	// thinking, or anything that the client injected. Records come in order, but the middle of a file may be left out,
	// and a record may be anything at all. It must not keep the record.
	Skim(summary *Summary, record []byte) []Turn
}

// Stored is a conversation as its store shows it from outside.
type Stored struct {
	// Path is that of its transcript within the home, with slashes. With no transcript it is any path that is unique.
	Path     string
	Size     int64
	Modified time.Time
	// Whole means that the transcript is one JSON document, and so one record, where others have one to a line.
	Whole bool
	// PID is that of a process which has marked the conversation as its own, and may be gone.
	PID int
	// Known is what the path and the side files say. It wins over what the transcript says.
	Known Summary
}

// Summary describes a conversation. What is not known is zero, and texts are not yet scrubbed.
type Summary struct {
	// ID is the client's own. A subagent's differs from its Parent's.
	ID     string `json:"id,omitempty"`
	Parent string `json:"parent,omitempty"`
	// The title is Name, which a person chose, or else Generated, or else Prompt, the first one.
	Name      string `json:"name,omitempty"`
	Generated string `json:"generated,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
	// Dir is where it must be resumed. Repo is the main checkout, where the client records that.
	Dir     string    `json:"dir,omitempty"`
	Repo    string    `json:"repo,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Updated time.Time `json:"updated,omitzero"`
	// Hidden marks a subagent's thread, or one that the client itself does not list. Neither can be resumed.
	Hidden bool `json:"hidden,omitempty"`
	// Memo is the Skimmer's own note from one record to the next.
	Memo string `json:"memo,omitempty"`
}

// Saw widens the summary's span to an instant of activity, which may be zero.
func (s *Summary) Saw(at time.Time) {
	if at.After(s.Updated) {
		s.Updated = at
	}
	if !at.IsZero() && (s.Started.IsZero() || at.Before(s.Started)) {
		s.Started = at
	}
}
