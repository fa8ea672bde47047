package harness

import (
	"context"
	"fmt"
	"log/slog"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/login"
)

// HandOff is a move of work to a login.
type HandOff struct {
	// From is empty for a card's first leg.
	From, To login.ID
	Place    login.Place
	// Agent and Card say whose timeline the decision belongs to. Either may be zero.
	Agent string
	Card  int64
	// Leg, if set, tells from all others the leg that the work leaves. The same decision is recorded once for it.
	Leg string
}

// Prepare readies a hand-off's destination as the policy says, and records "harness.handoff" or "harness.blocked".
// It never prompts and never fails: trouble is the report's state. The report is nil while the harness is off.
// Call it before the login is opened, so that a home which shares the default one gets what is new there.
func (s *Service) Prepare(ctx context.Context, h HandOff) *wire.HarnessReport {
	r := s.handOff(ctx, h, true)
	if r == nil || s.repeats(h, *r) {
		return r
	}
	entry := event.Entry{Type: "harness.handoff", Agent: h.Agent, Text: fmt.Sprintf("The harness of %s (%s): %s", h.To, r.State, r.Reason), Data: evidence(*r)}
	if !r.Proceed {
		entry.Type = "harness.blocked"
	}
	entry.Data["from"], entry.Data["card"] = wire.OrNil(h.From), wire.OrNil(h.Card)
	if err := s.logins.Events.Record(context.WithoutCancel(ctx), entry); err != nil {
		slog.ErrorContext(ctx, "the harness's decision was not recorded", "error", err)
	}
	return r
}

// repeats reports whether a decision is the last one over again, as when a waiting agent looks for a login once more.
func (s *Service) repeats(h HandOff, r wire.HarnessReport) bool {
	decision := hash([]any{h.Leg, r.Policy, r.State, r.Reason, r.Fingerprint})
	last, _ := s.decided.Swap([2]string{h.Agent, string(h.To)}, decision)
	return h.Leg != "" && last == decision && len(r.Written) == 0
}

// Preview is Prepare, but writes to no client and records nothing.
func (s *Service) Preview(ctx context.Context, h HandOff) *wire.HarnessReport {
	return s.handOff(ctx, h, false)
}

func (s *Service) handOff(ctx context.Context, h HandOff, acts bool) *wire.HarnessReport {
	agreed, err := s.consent(context.WithoutCancel(ctx))
	if err == nil && !agreed.enabled() {
		return nil
	}
	r, err := alone(ctx, s, func(ctx context.Context, given consent) (wire.HarnessReport, error) {
		agreed = given // It may have changed during the wait.
		acts = acts && given.enabled()
		return s.arrive(ctx, h, pass{consent: given, place: h.Place, trustsMetadata: true, records: acts, writes: acts && given.Policy != wire.HarnessWarn})
	})
	if err != nil {
		r = judge(facts{login: h.To, source: agreed.Source, err: err})
	}
	r.Login = string(h.To)
	if h.From == "" { // The person chose it, so it is never refused.
		r.Policy, r.Proceed = agreed.Policy, true
		return &r
	}
	return new(block(r, agreed.Policy))
}

func (s *Service) arrive(ctx context.Context, h HandOff, p pass) (r wire.HarnessReport, err error) {
	to, err := s.destinationOf(ctx, h.To)
	if err != nil {
		return r, err
	}
	if h.From.ClientName() == h.To.ClientName() {
		if from, err := s.destinationOf(ctx, h.From); err != nil || from.owner == to.owner {
			return judge(facts{login: h.To, source: p.Source, sameClient: true}), err
		}
	}
	r, _ = s.visit(ctx, p, to, func() (*bundle, error) { return s.capture(ctx, p) })
	return r, nil
}
