package handoff

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/mail"
	"belay/backend/plain"
	"belay/backend/store"
)

// A reset is an agent's hand-off to itself, in the same process: it saves its state, its conversation is cleared, and
// it is told where it was. Nothing is cleared until every gate has passed.
const (
	saving      step = "saving"
	settling    step = "settling"
	clearing    step = "clearing"
	reorienting step = "reorienting"
)

type resetPlan struct {
	wire.ResetRequest
	Actor string `json:"actor"`
	Nonce string `json:"nonce"`
	// Message is the one that the current step waits for, and Conversation the one that is to be cleared.
	Message      int64  `json:"message"`
	Conversation string `json:"conversation"`
	Interrupted  bool   `json:"interrupted"`
	Cleared      bool   `json:"cleared"`
	// SavedAt is when the state was written. A prompt after that is not in it.
	SavedAt time.Time `json:"saved_at"`
}

type reset struct {
	ID          int64
	Agent       string
	Leg         int
	Step        step
	Plan        store.JSON[resetPlan]
	Contents    store.JSON[bundle.Contents]
	Gate, Error string
	At          store.Time
	StepAt      store.Time `db:"step_at"`
}

func (r reset) wire() wire.Reset {
	return wire.Reset{
		ID: r.ID, Agent: r.Agent, Status: string(r.Step), Cleared: r.Plan.V.Cleared, Gate: wire.OrNil(r.Gate), Error: wire.OrNil(r.Error),
	}
}

func stateFile(name string) string { return bundleFolder + "/" + name + "+state.md" }

func briefingFile(name string) string { return bundleFolder + "/" + name + "+briefing.md" }

func inFolder(a agent.Agent, file string) string {
	return filepath.Join(a.Dir, filepath.FromSlash(file))
}

func (r reset) saveRequest(a agent.Agent) string {
	return bundle.SaveRequest(inFolder(a, stateFile(a.Name)), r.Plan.V.Nonce, r.Plan.V.MinBytes)
}

func (r reset) reorientation() string {
	return r.Contents.V.Reorientation(stateFile(r.Agent), briefingFile(r.Agent), r.Plan.V.Note, mail.MaxBody)
}

func openResets(ctx context.Context, q store.Querier, name string) ([]reset, error) {
	return store.All[reset](ctx, q, `SELECT * FROM resets WHERE step NOT IN ('done', 'failed') AND (?1 = '' OR agent = ?1)`, name)
}

// Resets lists an agent's resets, latest first.
func (s *Service) Resets(ctx context.Context, name string) ([]wire.Reset, error) {
	a, err := s.agents.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	rows, err := store.All[reset](ctx, s.agents.DB, `SELECT * FROM resets WHERE agent = ? ORDER BY id DESC LIMIT 100`, a.Name)
	list := make([]wire.Reset, len(rows))
	for i, r := range rows {
		list[i] = r.wire()
	}
	return list, err
}

// Reset begins a reset, or for a dry run only says what would be sent.
func (s *Service) Reset(ctx context.Context, name string, request wire.ResetRequest) (wire.Reset, error) {
	a, err := s.agents.GetLive(ctx, name)
	if err != nil {
		return wire.Reset{}, err
	} else if typist, known := a.Login.Client().(client.Typist); !known || typist.Keys().Fresh == "" {
		return wire.Reset{}, fault.New(fault.Refused, "Belay knows no command that starts a fresh conversation in %s", a.Login.Title())
	} else if len(request.Note) > mail.MaxBody {
		return wire.Reset{}, fault.New(fault.Refused, "the note is %d bytes, over the limit of %d KiB", len(request.Note), mail.MaxBody>>10)
	}
	a, place, _, err := s.subject(ctx, name, "")
	if err != nil {
		return wire.Reset{}, err
	}
	request.Note = strings.TrimSpace(plain.Text(request.Note))
	r := reset{Agent: a.Name, Leg: a.Leg, Step: "planned", At: store.Now()}
	r.Plan.V = resetPlan{ResetRequest: request, Actor: event.Actor(ctx), Nonce: strings.ToLower(rand.Text()[:12])}
	if err := s.assemble(ctx, a, place, &r); err != nil || request.DryRun {
		plan := r.wire()
		plan.SaveRequest, plan.Reorientation, plan.Briefing = new(r.saveRequest(a)), new(r.reorientation()), new(r.Contents.V.Briefing(request.Note))
		return plan, err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	err = s.write(ctx, func(tx *store.Tx) error {
		open, err := openResets(ctx, tx, a.Name)
		if last, _ := latest(ctx, tx, a.Name); len(open) > 0 || last.open() || a.Phase != "" {
			return fault.New(fault.Refused, "%s is being reset or handed off, or waits at a wall; try again afterwards", a.Name)
		} else if err == nil {
			err = WriteUnseen(a.Dir, briefingFile(a.Name), r.Contents.V.Briefing(request.Note))
		}
		if err != nil {
			return err
		}
		r.ID = tx.Save(ctx, `INSERT INTO resets (agent, leg, step, plan, contents, gate, error, at, step_at)
			VALUES (:agent, :leg, :step, :plan, :contents, '', '', :at, :at)`, r)
		return s.moveReset(ctx, tx, &r, saving, "Asked to save its state, for a reset",
			&mail.Draft{Body: r.saveRequest(a), Manner: mail.Manner{OwnTurn: true, Interrupt: request.InterruptFirst}})
	})
	return r.wire(), err
}

func (s *Service) assemble(ctx context.Context, a agent.Agent, place login.Place, r *reset) (err error) {
	r.Contents.V, err = s.collect(ctx, a, place, request{Origin: a.Login, Reason: "Its conversation was reset."})
	r.Contents.V = r.Contents.V.WithMoment(GitState(ctx, place), "", Scrubber(place))
	r.Plan.V.Conversation = a.Progress.ConversationID
	return err
}

// moveReset stores a reset at a step, with the message that the step sends, if any. Other mail waits meanwhile, or
// it would go to a conversation that is about to be forgotten.
func (s *Service) moveReset(ctx context.Context, tx *store.Tx, r *reset, to step, text string, send *mail.Draft) error {
	if send != nil {
		send.To, send.Urgent = r.Agent, true
		m, err := s.mail.Post(event.WithActor(ctx, event.Belay), tx, *send)
		if err != nil {
			return err
		}
		r.Plan.V.Message = m.ID
	}
	r.Step, r.StepAt = to, store.Now()
	tx.Save(ctx, `UPDATE resets SET step = :step, plan = :plan, contents = :contents, gate = :gate, error = :error, step_at = :step_at
		WHERE id = :id`, r)
	s.agents.Events.Append(event.WithActor(ctx, r.Plan.V.Actor), tx, event.Entry{Type: "reset." + string(to), Agent: r.Agent, Text: text, Data: event.Data{"id": r.ID}})
	if to == failed {
		return nil // The agent's next look sets its outlook.
	}
	outlook := agent.Outlook{Text: "being reset: " + string(to), HoldsMail: true}
	if to == done {
		outlook = agent.Outlook{}
	}
	if err := s.agents.Attention.Clear(ctx, tx, resetKey(r.Agent)); err != nil {
		return err
	}
	return s.agents.SetPhase(ctx, tx, r.Agent, "", "", outlook)
}
