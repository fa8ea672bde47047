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

func (r ownerRequest) key() string { return fmt.Sprint("request:", r.ID) }

type (
	requestsInput struct {
		Count   *int     `json:"count" jsonschema:"0 clears"`
		Text    string   `json:"text,omitempty" jsonschema:"one line naming each"`
		Options []string `json:"options,omitempty" jsonschema:"answers to pick from"`
	}
	requestsRecord struct {
		Count   int       `json:"count"`
		Text    string    `json:"text"`
		Options []string  `json:"options,omitempty"`
		SetAt   time.Time `json:"set_at"`
	}
)

func (in requestsInput) check() error {
	badOption := func(option string) bool {
		return plain.Line(option, 10) == "" || utf8.RuneCountInString(option) > maxRequestOption
	}
	switch {
	case in.Count == nil || *in.Count < 0 || *in.Count > maxRequests:
		return Refuse(fault.Usage, "invalid_arguments", "give a count from 0 to %d", maxRequests)
	case *in.Count > 0 && plain.Line(in.Text, 10) == "" || utf8.RuneCountInString(in.Text) > maxRequestText:
		return Refuse(fault.Usage, "invalid_arguments", "give a text of 1 to %d characters that names each request", maxRequestText)
	case len(in.Options) > maxRequestOptions || slices.ContainsFunc(in.Options, badOption):
		return Refuse(fault.Usage, "invalid_arguments", "give at most %d options, of 1 to %d characters", maxRequestOptions, maxRequestOption)
	}
	return nil
}

func (s *Service) setOwnerRequests(ctx context.Context, caller Member, in requestsInput) (result struct {
	Requests *requestsRecord `json:"owner_requests"`
}, err error,
) {
	if err := in.check(); err != nil {
		return result, err
	}
	asked := ownerRequest{Member: caller.Name, Count: *in.Count, Text: plain.Line(in.Text, maxRequestText)}
	for _, option := range in.Options {
		asked.Options.V = append(asked.Options.V, plain.Line(option, maxRequestOption))
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		old, found, err := requestsOf(ctx, tx, caller.Name)
		if found && (old.Count != asked.Count || old.Text != asked.Text || !slices.Equal(old.Options.V, asked.Options.V)) {
			found, err = false, s.closeRequest(ctx, tx, old, "Withdrew its request to the owner")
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
	title := r.Member + " asks you"
	if r.Count > 1 {
		title += fmt.Sprintf(" %d things", r.Count)
	}
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.asked", Agent: r.Member, Text: "Asked the owner", Data: event.Data{"request": r.ID}})
	s.agents.Attention.Raise(ctx, tx, attention.Item{Key: r.key(), Kind: "owner-request", Agent: r.Member, Title: title, Detail: r.Text})
	return nil
}

func (s *Service) closeRequest(ctx context.Context, tx *store.Tx, r ownerRequest, why string) error {
	tx.Exec(ctx, `DELETE FROM owner_requests WHERE id = ?`, r.ID)
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.settled", Agent: r.Member, Text: why, Data: event.Data{"request": r.ID}})
	return s.agents.Attention.Clear(ctx, tx, r.key())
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
		body := fmt.Sprintf("You asked: %s\nThe owner answers: %s", plain.Line(r.Text, maxRequestText), strings.TrimSpace(text))
		if _, err := s.mail.Post(ctx, tx, mail.Draft{To: r.Member, Body: body}); err != nil {
			return err
		}
		return s.closeRequest(ctx, tx, r, "The owner answered its request")
	})
}
