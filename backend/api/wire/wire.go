// Package wire holds the JSON that the API speaks and `--json` prints. It imports nothing of Belay's, so the
// tray stays small. Fields are only ever added.
package wire

import "time"

// Prefix starts every route of the API.
const Prefix = "/api/v1"

// Status describes the daemon.
type Status struct {
	Running       bool    `json:"running" see:"all"`
	PID           *int    `json:"pid"`
	URL           *string `json:"url"`
	Version       string  `json:"version" see:"all"`
	Home          string  `json:"home" doc:"The state folder."`
	Demo          bool    `json:"demo" see:"all" doc:"Whether this is the throwaway home of belay demo."`
	Notifications bool    `json:"notifications" doc:"Whether the tray should notify."`
	Pause         *Pause  `json:"pause" doc:"Set while its notifications are paused."`
	Goroutines    int     `json:"goroutines,omitempty" doc:"How many the daemon has, for finding a leak."`
}

// Problem is the body of every error.
type Problem struct {
	Status int    `json:"status"`
	Kind   string `json:"kind" enum:"failed,usage,not-found,refused,blocked,reconcile,unauthenticated,rate-limited"`
	Detail string `json:"detail" doc:"The cause and the next step."`
}

// Link signs a browser in to the board.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Attention is something that waits on a person.
type Attention struct {
	ID      int64      `json:"id" see:"all" doc:"Rises with each new item; a repeat keeps its id."`
	Kind    string     `json:"kind" see:"all" doc:"handoff, handoff-failed, handoff-request, wall, hand-back, usage, held, message, reset, cron, history, harness, share, owner-request, needs-input, error or lost. More may be added."`
	Agent   *string    `json:"agent" see:"all"`
	Title   string     `json:"title"`
	Detail  string     `json:"detail"`
	Since   time.Time  `json:"since" see:"all"`
	Login   *string    `json:"login" doc:"The login that it is about; for hand-back, the one to return to."`
	Until   *time.Time `json:"until" doc:"An instant to count down to."`
	Card    *int64     `json:"card" see:"all" doc:"The card that it is about, for the kinds card-review, card-stuck and card-failed."`
	Request *int64     `json:"request" doc:"The request to answer, for the kind owner-request."`
}

// Event is one entry of the log.
type Event struct {
	ID    int64          `json:"id" see:"all"`
	At    time.Time      `json:"at" see:"all"`
	Type  string         `json:"type" see:"all" doc:"Topic and verb. The topic says what changed: agent, leg, handoff, reset, login, usage, mail, cron, setting or attention."`
	Agent *string        `json:"agent" see:"all"`
	Actor string         `json:"actor" doc:"owner, belay, person:NAME or agent:NAME."`
	Text  string         `json:"text" doc:"The event in a sentence."`
	Data  map[string]any `json:"data"`
}
