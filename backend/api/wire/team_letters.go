package wire

import "time"

// LetterFields is what a team message says besides its text.
type LetterFields struct {
	Kind           string   `json:"kind,omitempty" jsonschema:"request, assignment or question expect a reply; report or notice do not, and a notice starts no turn"`
	Priority       string   `json:"priority,omitempty" jsonschema:"info or important"`
	ReplyExpected  *bool    `json:"reply_expected,omitempty"`
	NotifyWhenSeen bool     `json:"notify_when_seen,omitempty"`
	CorrelationID  string   `json:"correlation_id,omitempty"`
	Commit         string   `json:"commit,omitempty"`
	Files          []string `json:"files,omitempty"`
	Evidence       string   `json:"evidence,omitempty"`
	Options        []string `json:"options,omitempty"`
	Recommendation string   `json:"recommendation,omitempty"`
}

// Letter is a team message, with what became of it for each recipient.
type Letter struct {
	ID      string  `json:"id" doc:"Such as m12."`
	From    string  `json:"from" doc:"A member, owner or belay."`
	To      *string `json:"to" doc:"Null for a room's message or a broadcast."`
	Room    *string `json:"room"`
	Content string  `json:"content"`
	LetterFields
	ReplyTo     *string          `json:"reply_to"`
	Attachments []Attachment     `json:"attachments,omitempty"`
	CreatedAt   time.Time        `json:"created_at"`
	DeliverAt   *time.Time       `json:"deliver_at,omitempty"`
	Late        bool             `json:"late,omitempty"`
	ReceiptSeq  int64            `json:"receipt_seq,omitempty" doc:"Its place among those that the reader has acknowledged."`
	Deliveries  []LetterDelivery `json:"deliveries"`
}

// LetterDelivery is how far a Letter has got with one recipient.
type LetterDelivery struct {
	Recipient  string     `json:"recipient"`
	State      string     `json:"delivery_state" enum:"scheduled,pending,seen,withdrawn,cancelled"`
	Reason     string     `json:"reason,omitempty"`
	NotifiedAt *time.Time `json:"notification_attempted_at"`
	SeenAt     *time.Time `json:"agent_seen_at"`
}

// LetterPage is some letters, and the cursor that gives the next ones.
type LetterPage struct {
	Items      []Letter `json:"items"`
	NextCursor *string  `json:"next_cursor"`
}

// NewLetter is the owner's message to one member or to a room.
type NewLetter struct {
	To      string `json:"to,omitempty"`
	Room    string `json:"room,omitempty"`
	Content string `json:"content"`
	Kind    string `json:"kind,omitempty" enum:"request,assignment,question,report,notice"`
	ReplyTo string `json:"reply_to,omitempty"`
	// RequestID makes a retry safe.
	RequestID string `json:"client_request_id,omitempty"`
}

// SentLetter is the outcome of a send.
type SentLetter struct {
	Status     string           `json:"status" enum:"stored"`
	Message    Letter           `json:"message"`
	Recipients []string         `json:"recipients"`
	Deliveries []LetterDelivery `json:"deliveries"`
	Duplicate  bool             `json:"duplicate"`
}

// Conversants are two who have written to each other directly. Either may be owner.
type Conversants struct {
	A      string    `json:"a"`
	B      string    `json:"b"`
	Count  int       `json:"count"`
	LastAt time.Time `json:"last_at"`
}

// Attachment is a file as a message names it.
type Attachment struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Bytes     int    `json:"bytes"`
}
