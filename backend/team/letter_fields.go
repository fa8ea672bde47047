package team

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/plain"
)

const (
	maxContent = 64 << 10
	maxFields  = 8 << 10
	important  = "important"
)

// SendFields are the arguments that every way of sending shares.
type SendFields struct {
	RequestID string `json:"client_request_id" jsonschema:"unique; the same again is a safe retry"`
	Content   string `json:"content"`
	wire.LetterFields
	// Attachments are paths for the bridge, which uploads them and passes on their ids.
	Attachments []string `json:"attachments,omitempty" jsonschema:"absolute paths"`
}

// OnceFields are those of a message that does not repeat.
type OnceFields struct {
	SendFields
	ReplyTo   string `json:"reply_to,omitempty"`
	DeliverAt string `json:"deliver_at,omitempty" jsonschema:"RFC 3339, within 30 days"`
}

func atMost(field string, items, length int, values ...string) error {
	if len(values) > items {
		return Invalid("%s may have at most %d items", field, items)
	} else if slices.ContainsFunc(values, func(v string) bool { return utf8.RuneCountInString(v) > length }) {
		return Invalid("%s may be at most %d characters long", field, length)
	}
	return nil
}

func keyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func (f *SendFields) tidy() { f.Kind, f.Priority = keyword(f.Kind), keyword(f.Priority) }

// check refuses fields that cannot be sent.
func (f SendFields) check() error {
	structured, _ := json.Marshal(f.LetterFields) // They are only strings.
	switch {
	case len(f.Content) > maxContent:
		return Refuse(fault.Refused, "message_too_large", "content is %d bytes, over the limit of %d KiB; attach a file instead", len(f.Content), maxContent>>10)
	case len(structured) > maxFields:
		return Refuse(fault.Refused, "message_too_large", "the structured fields are over %d KiB together; move some into content", maxFields>>10)
	case strings.TrimSpace(plain.Text(f.Content)) == "":
		return Invalid("content is empty")
	case !slices.Contains([]string{"", "request", "assignment", "question", "report", "notice"}, f.Kind):
		return Invalid("kind is request, assignment, question, report or notice, not %.40q", f.Kind)
	case !slices.Contains([]string{"", "info", important}, f.Priority):
		return Invalid("priority is info or important, not %.40q", f.Priority)
	}
	return errors.Join(atMost("client_request_id", 1, 128, f.RequestID), atMost("correlation_id", 1, 128, f.CorrelationID),
		atMost("commit", 1, 100, f.Commit), atMost("files", 50, 300, f.Files...), atMost("evidence", 1, 500, f.Evidence),
		atMost("options", 10, 500, f.Options...), atMost("recommendation", 1, 2000, f.Recommendation))
}

// stored gives the fields with what their kind implies.
func (f SendFields) stored() wire.LetterFields {
	if f.ReplyExpected == nil && f.Kind != "" {
		f.ReplyExpected = new(f.Kind != "notice" && f.Kind != "report")
	}
	return f.LetterFields
}
