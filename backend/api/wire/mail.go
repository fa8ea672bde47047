package wire

import "time"

// NewMessage is text for one agent, or for all those of a repository.
type NewMessage struct {
	To        string `json:"to,omitempty" doc:"An agent's name, or parent."`
	AllIn     string `json:"all_in,omitempty" doc:"In place of to: a folder, for every running agent of its repository."`
	Text      string `json:"text" doc:"At most 48 KiB."`
	Delay     *int   `json:"delay,omitempty" doc:"Seconds, from 1 to 3600."`
	Raw       bool   `json:"raw,omitempty" doc:"With no frame, so it can be a command. For the owner only."`
	NoEnter   bool   `json:"no_enter,omitempty" doc:"Leave it in the prompt box."`
	Interrupt bool   `json:"interrupt,omitempty" doc:"End a running turn, and go first in line."`
}

// Message is one row of the mailbox, without its body.
type Message struct {
	ID         int64      `json:"id" see:"all"`
	From       string     `json:"from" see:"all" doc:"owner, belay, an agent's name, or cron:NAME."`
	To         string     `json:"to" see:"all"`
	Status     string     `json:"status" see:"all" enum:"delivered,held,scheduled,unconfirmed,superseded,dismissed,saved,withdrawn"`
	Reason     *string    `json:"reason" see:"all" doc:"While held: busy, no-profile or no-live-pty."`
	Detail     *string    `json:"detail" doc:"Why it is held, or how it ended, for people."`
	Escalated  bool       `json:"escalated" see:"all"`
	Bytes      int        `json:"bytes" see:"all"`
	CreatedAt  time.Time  `json:"created_at" see:"all"`
	NotBefore  *time.Time `json:"not_before" see:"all"`
	ResolvedAt *time.Time `json:"resolved_at" see:"all"`
}

// WholeMessage is a message with its body.
type WholeMessage struct {
	Message
	Body string `json:"body" see:"all"`
}

// Interruption is the outcome of pressing an agent's interrupt key.
type Interruption struct {
	Agent       string `json:"agent" see:"all"`
	Interrupted bool   `json:"interrupted" see:"all" doc:"False when no turn was running, and so no key was pressed."`
	SavedID     *int64 `json:"saved_id" see:"all" doc:"The message that keeps a prompt which the client put back in its box."`
}

// Identity is who an agent's token says it is.
type Identity struct {
	Type      string  `json:"type"`
	Name      string  `json:"name"`
	Workspace string  `json:"workspace"`
	Client    *string `json:"client"`
	Login     *string `json:"login"`
	Parent    *string `json:"parent"`
}

// ResetRequest has an agent save its state, and then gives it a fresh conversation.
type ResetRequest struct {
	Note           string `json:"note,omitempty" doc:"Added to the re-orientation. At most 48 KiB."`
	DryRun         bool   `json:"dry_run,omitempty"`
	InterruptFirst bool   `json:"interrupt_first,omitempty"`
	Timeout        int    `json:"timeout,omitempty" default:"300" minimum:"1" maximum:"86400" doc:"Seconds to wait for the saved state."`
	MinBytes       int    `json:"min_bytes,omitempty" default:"1000" minimum:"1" maximum:"1000000"`
	QuietWindow    int    `json:"quiet_window,omitempty" default:"1500" minimum:"1" maximum:"30000" doc:"Milliseconds at rest that count as the turn's end."`
}

// Reset is one reset, under way or finished.
type Reset struct {
	ID      int64   `json:"id"`
	Agent   string  `json:"agent"`
	Status  string  `json:"status" enum:"planned,saving,settling,clearing,reorienting,done,failed"`
	Cleared bool    `json:"cleared"`
	Gate    *string `json:"gate" doc:"The gate that failed."`
	Error   *string `json:"error"`
	// The texts are given for a dry run only.
	SaveRequest   *string `json:"save_request"`
	Reorientation *string `json:"reorientation"`
	Briefing      *string `json:"briefing" doc:"The file that the re-orientation points to."`
}

// CronTask is one file in a repository's .belay/cron.
type CronTask struct {
	Repo     string     `json:"repo"`
	File     string     `json:"file"`
	Name     string     `json:"name"`
	Schedule *string    `json:"schedule"`
	Command  *string    `json:"command"`
	Target   *string    `json:"target"`
	Enabled  bool       `json:"enabled"`
	Error    *string    `json:"error" doc:"Why it cannot run, with the file and line."`
	NextAt   *time.Time `json:"next_at"`
	LastRun  *CronRun   `json:"last_run,omitempty"`
}

// CronRun is the result of running a task.
type CronRun struct {
	At        time.Time `json:"at"`
	ExitCode  int       `json:"exit_code" doc:"124 for a time-out, and -1 if it could not be started."`
	Output    string    `json:"output" doc:"Its start, scrubbed of secrets."`
	MessageID *int64    `json:"message_id" doc:"Null when nothing was sent."`
	Error     *string   `json:"error"`
}

// CronTarget names a task.
type CronTarget struct {
	Dir  string `json:"dir" doc:"A folder of its repository."`
	Name string `json:"name"`
}
