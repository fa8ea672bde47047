// Package handoff ends one leg of an agent and starts the next, at a wall or when asked.
//
// A hand-off is a row that moves through steps. Each step is stored before it acts, and each act can be repeated,
// so a new daemon finishes what the last one began.
package handoff

import (
	"context"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/handoff/bundle"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/store"
)

type step string

const (
	pending    step = "pending"    // waits for a clean boundary
	ending     step = "ending"     // ends the old leg and writes the bundle
	starting   step = "starting"   // starts the new leg
	confirming step = "confirming" // waits for the new leg's first turn
	done       step = "done"
	failed     step = "failed"
	cancelled  step = "cancelled" // before anything was ended
)

// request is why a hand-off was begun, and on what terms.
type request struct {
	Actor  string `json:"actor"`
	Reason string `json:"reason"`
	// Asked is set when a person or an agent asked for it, and Named when they also said where to.
	Asked bool `json:"asked,omitempty"`
	Named bool `json:"named,omitempty"`
	// Origin is the login on which the work stopped, and Failed those that have since failed to start.
	Origin login.ID   `json:"origin"`
	Failed []login.ID `json:"failed,omitempty"`
	// Turns is how many the leg had had when its conversation was read.
	Turns int `json:"turns,omitempty"`
	// BundlePath is where the bundle was saved, as the next leg is told.
	BundlePath string `json:"bundle_path,omitempty"`
	// Fresh rules out resuming. Otherwise Resume is the conversation to carry on, if any, with the Model that it had.
	Fresh   bool                    `json:"fresh,omitempty"`
	Resume  client.ConversationSeen `json:"resume,omitzero"`
	Arrival bundle.Arrival          `json:"arrival,omitempty"`
	Model   string                  `json:"model,omitempty"`
	// Launched is set once the new leg has been tried, and Retry if it is to be tried again without resuming.
	Launched bool `json:"launched,omitempty"`
	Retry    bool `json:"retry,omitempty"`
	// Harness is how the next login stood when it was chosen.
	Harness *wire.HarnessReport `json:"harness,omitempty"`
	// Blocked is why the strict harness left no login. The leg is ended and its bundle saved, and then the agent stops.
	Blocked string `json:"blocked,omitempty"`
	// AfterFailure means that the leg which it leaves never took over, and so has nothing to add.
	AfterFailure bool `json:"after_failure,omitempty"`
}

type handoff struct {
	ID            int64
	Agent         string
	FromLeg       int      `db:"from_leg"`
	From          login.ID `db:"from_login"`
	To            login.ID `db:"to_login"`
	ToModel       string   `db:"to_model"`
	Step          step
	Request       store.JSON[request]
	Contents      store.JSON[bundle.Contents]
	Bundle, Error string
	At            store.Time
	StepAt        store.Time `db:"step_at"`
}

func newHandoff(a agent.Agent, to chooser.Option, why request) handoff {
	why.Harness = to.Harness
	return handoff{Agent: a.Name, FromLeg: a.Leg, From: a.Login, To: to.Login, ToModel: to.Model, Request: store.JSON[request]{V: why}}
}

func (h handoff) toTitle() string { return chooser.Option{Login: h.To, Model: h.ToModel}.Title() }

func (h handoff) open() bool {
	return h.ID != 0 && h.Step != done && h.Step != failed && h.Step != cancelled
}

func (h handoff) wire() wire.Handoff {
	status := string(h.Step)
	if h.open() && h.Step != pending {
		status = "running"
	}
	return wire.Handoff{
		ID: h.ID, Agent: h.Agent, From: string(h.From), To: string(h.To), Reason: h.Request.V.Reason, Status: status,
		Error: wire.OrNil(h.Error), At: h.At.Time, Bundle: wire.OrNil(h.Bundle), Resumed: h.Request.V.Resume.ID != "" && !h.Request.V.Retry,
		Harness: h.Request.V.Harness.Handed(),
	}
}

// latest is an agent's last hand-off that was not cancelled, or the zero one.
func latest(ctx context.Context, q store.Querier, name string) (handoff, error) {
	h, _, err := store.One[handoff](ctx, q, `SELECT * FROM handoffs WHERE agent = ? AND step != ? ORDER BY id DESC LIMIT 1`, name, cancelled)
	return h, err
}

// moving lists the hand-offs that have begun to act and not finished.
func (s *Service) moving(ctx context.Context) ([]handoff, error) {
	return store.All[handoff](ctx, s.agents.DB, `SELECT * FROM handoffs
		WHERE step NOT IN ('done', 'failed', 'cancelled') AND step != 'pending' AND step_at > ?`, store.At(clock.Now().Add(-firstTurnPatience)))
}

// List gives an agent's hand-offs, latest first.
func (s *Service) List(ctx context.Context, name string) ([]wire.Handoff, error) {
	a, err := s.agents.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	rows, err := store.All[handoff](ctx, s.agents.DB, `SELECT * FROM handoffs WHERE agent = ? ORDER BY id DESC LIMIT 100`, a.Name)
	list := make([]wire.Handoff, len(rows))
	for i, h := range rows {
		list[i] = h.wire()
	}
	return list, err
}

// move stores a hand-off at a step, with the event that tells of it.
func (s *Service) move(ctx context.Context, tx *store.Tx, h *handoff, to step, text string) {
	h.Step, h.StepAt = to, store.Now()
	if h.ID == 0 {
		h.At = h.StepAt
		h.ID = tx.Save(ctx, `INSERT INTO handoffs (agent, from_leg, from_login, to_login, to_model, step, request, contents, bundle, error, at, step_at)
			VALUES (:agent, :from_leg, :from_login, :to_login, :to_model, :step, :request, :contents, :bundle, :error, :at, :step_at)`, h)
	} else {
		tx.Save(ctx, `UPDATE handoffs SET to_login = :to_login, to_model = :to_model, step = :step, request = :request, contents = :contents,
			bundle = :bundle, error = :error, step_at = :step_at WHERE id = :id`, h)
	}
	if to != cancelled { // Whoever asked is behind the steps that the loop takes later, but not behind calling them off.
		ctx = event.WithActor(ctx, h.Request.V.Actor)
	}
	s.agents.Events.Append(ctx, tx, event.Entry{
		Type: "handoff." + string(to), Agent: h.Agent, Text: text, Data: event.Data{"id": h.ID, "from": h.From, "to": h.To},
	})
}
