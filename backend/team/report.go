package team

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/plain"
	"belay/backend/store"
	"belay/backend/usage"
)

// readingLife is how long a member's usage is shown after its last report.
const readingLife = 24 * time.Hour

type reported struct {
	Member, Model, Effort string
	Windows               store.JSON[[]wire.ReportedWindow]
	ReadAt                store.Time `db:"read_at"`
}

func reportedBy(ctx context.Context, q store.Querier, name string) (reported, error) {
	r, _, err := store.One[reported](ctx, q, `SELECT * FROM outside_reports WHERE member = ?`, name)
	return r, err
}

// Report takes what an outside member's hook or status line tells, and answers with the mail that it may hand over.
// Only a conversation that was refused or retired is turned away: after /clear the hooks have a new id, and the bridge the old.
func (s *Service) Report(ctx context.Context, report wire.OutsideReport) (mail wire.Notice, err error) {
	m, err := s.outsideCaller(ctx)
	if err != nil {
		return mail, err
	}
	r, err := readRuntime(ctx, s.agents.DB, m, report.Conversation)
	if err = cmp.Or(err, r.refusal()); err != nil {
		return mail, err
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if err := s.takeConfirmations(ctx, tx, m.Name, report.Confirmations); err != nil {
			return err
		}
		if report.TakesMail && !m.Paused {
			s.handovers.end(m.Name, handover.overdue) // The report has brought every confirmation that there is.
			mail, err = s.handOver(ctx, tx, handover{member: m.Name, ticket: report.Ticket}, report.Activity == "idle")
			if mail.Content != "" && report.Activity == "idle" {
				report.Activity = "working" // The text makes the turn go on.
			}
		}
		return cmp.Or(err, s.recordActivity(ctx, tx, m, report.Activity), s.recordReadings(ctx, tx, m, report))
	})
	return mail, err
}

func (s *Service) recordActivity(ctx context.Context, tx *store.Tx, m Member, state string) error {
	states, err := statesSince(ctx, tx, m, clock.Now())
	var before string
	if len(states) > 0 {
		before = states[len(states)-1].State
	}
	// The prompt falls idle a minute after a failed turn too.
	if state != "" && state != before && (state != "idle" || before != "failed") {
		text := map[string]string{"working": "A turn has started", "idle": "Its turn has ended", "failed": "Its turn has failed"}[state]
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.activity", Agent: m.Name, Text: text, Data: event.Data{"state": state}})
	}
	return err
}

func (s *Service) recordReadings(ctx context.Context, tx *store.Tx, m Member, report wire.OutsideReport) error {
	before, err := reportedBy(ctx, tx, m.Name)
	now := reported{m.Name, cmp.Or(plain.Line(report.Model, 80), before.Model), cmp.Or(plain.Line(report.Effort, 20), before.Effort), before.Windows, before.ReadAt}
	if len(report.Windows) > 0 {
		now.Windows.V, now.ReadAt = report.Windows, store.Now()
	}
	tx.Save(ctx, `INSERT OR REPLACE INTO outside_reports VALUES (:member, :model, :effort, :windows, :read_at)`, now)
	alike := func(a, b wire.ReportedWindow) bool { return math.Round(a.UsedPercent) == math.Round(b.UsedPercent) }
	if now.Model != before.Model || now.Effort != before.Effort || !slices.EqualFunc(now.Windows.V, before.Windows.V, alike) {
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.reported", Agent: m.Name, Text: "Its model, effort or usage has changed"})
	}
	return err
}

// addReported fills an outside member's row. A window that has reset is unknown, and so absent.
func (s *Service) addReported(ctx context.Context, row *wire.Member, now time.Time) error {
	r, err := reportedBy(ctx, s.agents.DB, row.Name)
	row.Model, row.Effort = wire.OrNil(r.Model), wire.OrNil(r.Effort)
	for _, each := range r.Windows.V {
		w := usage.Window{Name: plain.Line(each.Name, 20), UsedPercent: each.UsedPercent, ResetsAt: store.At(each.ResetsAt), ReadAt: r.ReadAt}
		if now.Sub(r.ReadAt.Time) > readingLife || !w.ResetsAt.IsZero() && !w.ResetsAt.After(now) {
			continue
		}
		shown := wire.Window{Name: w.Name, UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt.OrNil(), ReadAt: r.ReadAt.UTC()}
		if pace, lead, known := usage.Pace(w, now); known {
			shown.Pace, shown.Lead = &pace, &lead
		}
		row.Windows = append(row.Windows, shown)
	}
	return err
}
