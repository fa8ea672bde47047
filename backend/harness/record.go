package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/client/portable"
	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/store"
)

const attentionKind = "harness"

type destinationRow struct {
	Login    string
	SyncedAt store.Time `db:"synced_at"`
	Raised   store.JSON[[]string]
}

// History lists the harness's latest events, oldest first.
func (s *Service) History(ctx context.Context, limit int) ([]wire.Event, error) {
	return s.logins.Events.OfTopic(ctx, "harness", limit)
}

// record gives a report its time of sync. If the pass records, it logs what was written, and brings the attention list up to date.
func (s *Service) record(ctx context.Context, p pass, r *wire.HarnessReport, sourceNotes []portable.Note) error {
	row, _, err := store.One[destinationRow](ctx, s.logins.DB, `SELECT * FROM harness_destinations WHERE login = ?`, r.Login)
	if len(r.Written) > 0 {
		row.SyncedAt = store.Now()
	}
	if r.SyncedAt = row.SyncedAt.OrNil(); err != nil || !p.records {
		return err
	}
	items := attentionItems(*r, sourceNotes)
	keys := slices.Sorted(maps.Keys(items))
	if len(r.Written)+len(r.Backups) == 0 && slices.Equal(keys, row.Raised.V) {
		return nil
	}
	return s.logins.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `INSERT OR REPLACE INTO harness_destinations VALUES (?, ?, ?)`, r.Login, row.SyncedAt, store.JSON[[]string]{V: keys})
		if len(r.Written)+len(r.Backups) > 0 {
			text := fmt.Sprintf("Synced the harness to %s (%s): %s changed", r.Login, r.State, several(len(r.Written), "path"))
			s.logins.Events.Append(ctx, tx, event.Entry{Type: "harness.synced", Text: text, Data: evidence(decide(*r, p.Policy))})
		}
		for _, key := range keys {
			s.attention.Raise(ctx, tx, items[key])
		}
		return s.attention.Clear(ctx, tx, slices.DeleteFunc(row.Raised.V, func(key string) bool { return slices.Contains(keys, key) })...)
	})
}

func evidence(r wire.HarnessReport) event.Data {
	return event.Data{"login": r.Login, "state": r.State, "report": r}
}

// attentionItems has one item for each cause. A key holds a hash of the cause, so an item that was acknowledged comes
// back only when that changes. An error, or a broken file of the source, is one item for all destinations.
func attentionItems(r wire.HarnessReport, sourceNotes []portable.Note) map[string]attention.Item {
	items := map[string]attention.Item{}
	add := func(whose, remedy string, causes ...string) {
		if len(causes) == 0 {
			return
		}
		key, title := attentionKind+":"+hash(append(causes, whose)), "The harness needs you"
		if whose != "" {
			title = "The harness of " + login.ID(whose).Title() + " needs you"
		}
		items[key] = attention.Item{Key: key, Kind: attentionKind, Login: whose, Title: title, Detail: plain.Line(strings.Join(causes, "; "), 800) + remedy}
	}
	if r.State == wire.HarnessError {
		add("", "", r.Reason)
	}
	var atSource []string
	for _, note := range sourceNotes {
		if note.Kind == portable.Failed && !slices.Contains(atSource, scrub(note.Reason)) {
			atSource = append(atSource, scrub(note.Reason))
		}
	}
	dropped, byPath := map[wire.HarnessNote]bool{}, map[string][]string{}
	for _, note := range r.Dropped {
		dropped[note] = true
	}
	var loosened, unreadable []string
	for _, note := range r.Attention {
		switch {
		case note.Path != nil:
			byPath[*note.Path] = append(byPath[*note.Path], note.Reason)
		case dropped[note]:
			loosened = append(loosened, sentence(note))
		case !slices.Contains(unreadable, note.Reason) && !slices.Contains(atSource, note.Reason):
			unreadable = append(unreadable, note.Reason)
		}
	}
	for path, causes := range byPath {
		add(r.Login, "", causes...)
		unreadable = slices.DeleteFunc(unreadable, func(reason string) bool { return strings.Contains(reason, path) })
	}
	const thenSync = ". Once that is mended, run `belay harness sync`."
	add("", thenSync, atSource...)
	add(r.Login, thenSync, unreadable...)
	add(r.Login, ". So it is less restricted than the source. Change the source, or dismiss this to accept it; `belay harness explain "+r.Login+"` has the whole list.", loosened...)
	return items
}

// forget drops what is known of a destination that Belay no longer keeps up.
func (s *Service) forget(ctx context.Context, tx *store.Tx, owner login.ID) error {
	row, _, err := store.One[destinationRow](ctx, tx, `DELETE FROM harness_destinations WHERE login = ? RETURNING *`, owner)
	if err != nil {
		return err
	}
	shared, err := store.All[string](ctx, tx, `SELECT value FROM harness_destinations, json_each(raised) WHERE value IS NOT NULL`)
	if err != nil {
		return err
	}
	return s.attention.Clear(ctx, tx, slices.DeleteFunc(row.Raised.V, func(key string) bool { return slices.Contains(shared, key) })...)
}
