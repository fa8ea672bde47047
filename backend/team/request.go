package team

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/plain"
	"belay/backend/store"
)

const (
	maxRequests       = 20
	maxRequestText    = 300
	maxRequestOptions = 10
	maxRequestOption  = 500

	answered = "The owner answered its request"
)

// ownerRequest is a member's one replaceable record, or a question that it sent to the owner.
type ownerRequest struct {
	ID                           int64
	Question                     int64
	Count                        int
	Member, Text, Recommendation string
	Options                      store.JSON[[]string]
	SetAt                        store.Time `db:"set_at"`
}

func (r ownerRequest) item() attention.Item {
	title := r.Member + " asks you"
	if r.Count > 1 {
		title += fmt.Sprintf(" %d things", r.Count)
	}
	return attention.Item{Key: fmt.Sprint("request:", r.ID), Kind: attention.OwnerRequest, Agent: r.Member, Title: title, Detail: r.Text}
}

type (
	requestsInput struct {
		Count   *int     `json:"count" jsonschema:"0 clears"`
		Text    string   `json:"text,omitempty" jsonschema:"one line naming each"`
		Options []string `json:"options,omitempty" jsonschema:"answers to pick from"`
	}
	requestsResult struct {
		Requests *requestsRecord `json:"owner_requests" see:"all"`
	}
	requestsRecord struct {
		Count   int       `json:"count" see:"all"`
		Text    string    `json:"text" see:"all"`
		Options []string  `json:"options,omitempty" see:"all"`
		SetAt   time.Time `json:"set_at" see:"all"`
	}
)

func (in requestsInput) check() error {
	switch {
	case in.Count == nil || *in.Count < 0 || *in.Count > maxRequests:
		return Invalid("give a count from 0 to %d", maxRequests)
	case *in.Count > 0 && plain.Line(in.Text, 10) == "" || utf8.RuneCountInString(in.Text) > maxRequestText:
		return Invalid("give a text of 1 to %d characters that names each request", maxRequestText)
	}
	return atMost("options", maxRequestOptions, maxRequestOption, in.Options...)
}

func (s *Service) setOwnerRequests(ctx context.Context, caller Member, in requestsInput) (result requestsResult, err error) {
	if err := in.check(); err != nil {
		return result, err
	}
	asked := ownerRequest{Member: caller.Name, Count: *in.Count, Text: plain.Line(in.Text, maxRequestText)}
	asked.Options.V = oneLineEach(in.Options)
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		old, found, err := requestsOf(ctx, tx, caller.Name)
		if found && (old.Count != asked.Count || old.Text != asked.Text || !slices.Equal(old.Options.V, asked.Options.V)) {
			found, err = false, s.withdrawRequests(ctx, tx, caller.Name)
		}
		if err == nil && !found && asked.Count > 0 {
			if err = s.askOwner(ctx, tx, asked); err == nil {
				old, found, err = requestsOf(ctx, tx, caller.Name)
			}
		}
		if found {
			result.Requests = old.record()
		}
		return err
	})
	return result, err
}

func requestsOf(ctx context.Context, q store.Querier, member string) (ownerRequest, bool, error) {
	return store.One[ownerRequest](ctx, q, `SELECT * FROM owner_requests WHERE member = ? AND question = 0`, member)
}

func (r ownerRequest) record() *requestsRecord {
	return &requestsRecord{r.Count, r.Text, r.Options.V, r.SetAt.Time}
}

// askOwner stores a request, and puts it on the attention list.
func (s *Service) askOwner(ctx context.Context, tx *store.Tx, r ownerRequest) error {
	if open, _, err := store.One[int](ctx, tx, `SELECT count(*) FROM owner_requests WHERE member = ? AND question != 0`, r.Member); err != nil {
		return err
	} else if open >= maxRequests && r.Question != 0 {
		return Refuse(fault.Refused, "inbox_full", "%d of your questions wait for the owner already; wait for an answer", open)
	}
	r.SetAt = store.Now()
	r.ID = tx.Save(ctx, `INSERT INTO owner_requests (member, question, count, text, options, recommendation, set_at)
		VALUES (:member, :question, :count, :text, :options, :recommendation, :set_at)`, r)
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.asked", Agent: r.Member, Text: "Asked the owner", Data: event.Data{"request": r.ID}})
	s.agents.Attention.Raise(ctx, tx, r.item())
	return nil
}

func (s *Service) closeRequest(ctx context.Context, tx *store.Tx, r ownerRequest, why string) error {
	tx.Exec(ctx, `DELETE FROM owner_requests WHERE id = ?`, r.ID)
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.settled", Agent: r.Member, Text: why, Data: event.Data{"request": r.ID}})
	return s.agents.Attention.Clear(ctx, tx, r.item().Key)
}

// OwnerRequests lists what waits for the owner's answer, oldest first.
func (s *Service) OwnerRequests(ctx context.Context) ([]wire.OwnerRequest, error) {
	rows, err := store.All[ownerRequest](ctx, s.agents.DB, `SELECT * FROM owner_requests ORDER BY id`)
	shown := make([]wire.OwnerRequest, len(rows))
	for i, r := range rows {
		shown[i] = wire.OwnerRequest{
			ID: r.ID, Member: r.Member, Count: r.Count, Text: r.Text, Options: append([]string{}, r.Options.V...),
			Recommendation: wire.OrNil(r.Recommendation), SetAt: r.SetAt.Time,
		}
		if r.Question != 0 {
			shown[i].Question = new(letterName(r.Question))
		}
	}
	return shown, err
}

// Answer mails the owner's answer to the member that asked, and closes the request.
func (s *Service) Answer(ctx context.Context, id int64, text string) error {
	if err := mail.CheckBody(text); err != nil {
		return err
	}
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		r, found, err := store.One[ownerRequest](ctx, tx, `SELECT * FROM owner_requests WHERE id = ?`, id)
		if err != nil {
			return err
		} else if !found {
			return fault.New(fault.NotFound, "request %d has been answered, withdrawn or reworded; `belay team requests` lists the open ones", id)
		}
		out := Outgoing{To: []string{r.Member}}
		out.Content = fmt.Sprintf("You asked: %s\nThe owner answers: %s", plain.Line(r.Text, maxRequestText), strings.TrimSpace(text))
		if out.Priority, out.ReplyExpected = important, new(false); r.Question != 0 {
			out.ReplyTo = letterName(r.Question)
		}
		if err := s.closeRequest(ctx, tx, r, answered); err != nil {
			return err
		}
		_, err = s.Send(ctx, tx, out)
		return err
	})
}

// trackQuestion makes a request of a question to the owner, and closes it when the owner replies to that message.
func (s *Service) trackQuestion(ctx context.Context, tx *store.Tx, l letter) error {
	switch f := l.Fields.V; {
	case l.Sender == event.Owner && l.ReplyTo != 0:
		r, found, err := store.One[ownerRequest](ctx, tx, `SELECT * FROM owner_requests WHERE question = ?`, l.ReplyTo)
		if !found {
			return err
		}
		return s.closeRequest(ctx, tx, r, answered)
	case l.Peer != event.Owner || l.Sender == event.Owner || !wire.Or(f.ReplyExpected, len(f.Options) > 0):
		return nil
	case l.DeliverAt.After(clock.Now()):
		return Invalid("a question for the owner cannot have deliver_at; send yourself a reminder to ask it")
	default:
		return s.askOwner(ctx, tx, ownerRequest{
			Member: l.from(), Question: l.ID, Count: 1, Text: plain.Text(l.Content),
			Options: store.JSON[[]string]{V: oneLineEach(f.Options)}, Recommendation: plain.Text(f.Recommendation),
		})
	}
}

func oneLineEach(options []string) (lines []string) {
	for _, option := range options {
		if line := plain.Line(option, maxRequestOption); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// withdrawRequests clears a member's record, if it has one.
func (s *Service) withdrawRequests(ctx context.Context, tx *store.Tx, member string) error {
	r, found, err := requestsOf(ctx, tx, member)
	if !found {
		return err
	}
	return s.closeRequest(ctx, tx, r, "Its request to the owner was withdrawn")
}
