package wire

import "time"

// Repeat is a set of daily times.
type Repeat struct {
	TimeZone string   `json:"time_zone" jsonschema:"such as Europe/Stockholm"`
	Times    []string `json:"times" jsonschema:"HH:MM"`
	Weekdays []string `json:"weekdays,omitempty" jsonschema:"mon to sun; default all"`
}

// Schedule is a message that an agent has set to go later, once or daily.
type Schedule struct {
	ID        string     `json:"id" doc:"s7 for one that repeats, and otherwise the message's id."`
	From      string     `json:"from"`
	To        []string   `json:"to" doc:"Empty if it repeats to a whole room."`
	Room      *string    `json:"room"`
	Repeat    *Repeat    `json:"repeat,omitempty" doc:"Left out if it goes once."`
	Excerpt   string     `json:"excerpt"`
	NextAt    *time.Time `json:"next_at" doc:"Null once it is cancelled."`
	LastAt    *time.Time `json:"last_at"`
	LastError *string    `json:"last_error" doc:"Why the last time was skipped."`
}

// Cancellation is the outcome of cancelling a Schedule.
type Cancellation struct {
	Cancelled        bool `json:"cancelled"`
	AlreadyCancelled bool `json:"already_cancelled"`
}
