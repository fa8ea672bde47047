// Package notify sends attention items to the owner's webhooks and commands.
package notify

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

const (
	maxTargets    = 20
	maxNameLength = 40
	maxAddress    = 4096
)

// Service keeps the targets, and delivers to them.
type Service struct {
	Attention attention.List
	// Env is where variables are looked up, and what commands run in.
	Env func(context.Context) (environ.Env, error)
	// Board is the shared board's address, or "".
	Board func() string
}

type target struct {
	ID, Name, Type, Address, Token string
	Kinds                          store.JSON[[]string]
	Progress                       store.JSON[progress]
}

func (t target) troubleKey() string { return troubleKind + ":" + t.ID }

func (t target) wants(item attention.Stub) bool {
	return item.Key != t.troubleKey() && (len(t.Kinds.V) == 0 || slices.Contains(t.Kinds.V, item.Kind))
}

// Add makes a target, which gets the items that are raised from now on.
func (s *Service) Add(ctx context.Context, request wire.NewNotifyTarget) (wire.NotifyTarget, error) {
	t := target{
		ID: rand.Text()[:12], Name: request.Name, Type: request.Type,
		Address: strings.TrimSpace(request.Address), Token: strings.TrimSpace(request.Token),
	}
	var err error
	if t.Kinds.V, err = wire.ParseKinds(request.Kinds); err != nil {
		return wire.NotifyTarget{}, err
	} else if err := s.check(ctx, t); err != nil {
		return wire.NotifyTarget{}, err
	}
	return t.view(nil), s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		others, err := targets(ctx, tx)
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(others, named(t.Name)):
			return fault.New(fault.Usage, "there is already a target named %s; choose another name, or run `belay notify rm %[1]s`", t.Name)
		case len(others) >= maxTargets:
			return fault.New(fault.Refused, "there are already %d targets; remove one with `belay notify rm`", maxTargets)
		}
		open, err := s.Attention.After(ctx, tx, 0)
		if len(open) > 0 {
			t.Progress.V.Done = open[len(open)-1].ID
		}
		tx.Exec(ctx, `INSERT INTO notify_targets VALUES (?, ?, ?, ?, ?, ?, ?)`, t.ID, t.Name, t.Type, t.Address, t.Token, t.Kinds, t.Progress)
		s.log(ctx, tx, t, "added", "Attention also goes to "+t.Name)
		return err
	})
}

// check quotes nothing that it was given, since a secret may have been put in the wrong place.
func (s *Service) check(ctx context.Context, t target) error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	switch {
	case t.Name == "" || t.Name[0] == '-' || utf8.RuneCountInString(t.Name) > maxNameLength || strings.ContainsFunc(t.Name, odd):
		return fault.New(fault.Usage, "a target's name is up to %d letters, digits, dashes and underscores, such as phone", maxNameLength)
	case max(len(t.Address), len(t.Token)) > maxAddress:
		return fault.New(fault.Usage, "a URL, a token or a command line may have up to %d bytes", maxAddress)
	case t.Type != commandType:
		_, err := s.webhook(ctx, t)
		return err
	case t.Address == "" || strings.ContainsRune(t.Address, 0):
		return fault.New(fault.Usage, "give the command line to run, as text")
	case t.Token != "":
		return fault.New(fault.Usage, "only a webhook takes a token; a command reads its own from the environment")
	}
	return nil
}

// Remove forgets a target, and what had yet to go to it.
func (s *Service) Remove(ctx context.Context, name string) error {
	return s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		t, err := find(ctx, tx, name)
		if err != nil {
			return err
		}
		tx.Exec(ctx, `DELETE FROM notify_targets WHERE id = ?`, t.ID)
		s.log(ctx, tx, t, "removed", "Attention no longer goes to "+t.Name)
		return s.Attention.Clear(ctx, tx, t.troubleKey())
	})
}

// List describes the targets.
func (s *Service) List(ctx context.Context) ([]wire.NotifyTarget, error) {
	all, err := targets(ctx, s.Attention.DB)
	if err != nil {
		return nil, err
	}
	open, err := s.Attention.After(ctx, s.Attention.DB, 0)
	views := make([]wire.NotifyTarget, len(all))
	for i, t := range all {
		views[i] = t.view(open)
	}
	return views, err
}

func (t target) view(open []attention.Stub) wire.NotifyTarget {
	p := t.Progress.V
	view := wire.NotifyTarget{Name: t.Name, Type: t.Type, Kinds: t.Kinds.V, Last: p.Last}
	if name, is := environ.Reference(t.Address); is && t.Type != commandType {
		view.Variable = &name
	}
	for _, item := range open {
		if item.ID > p.Done && t.wants(item) {
			view.Waiting++
		}
	}
	if next := p.notBefore(); view.Waiting > 0 && next.After(clock.Now()) {
		view.NextAt = new(next.UTC())
	}
	return view
}

func targets(ctx context.Context, q store.Querier) ([]target, error) {
	return store.All[target](ctx, q, `SELECT * FROM notify_targets ORDER BY name`)
}

func named(name string) func(target) bool {
	return func(t target) bool { return strings.EqualFold(t.Name, name) }
}

func find(ctx context.Context, q store.Querier, name string) (target, error) {
	all, err := targets(ctx, q)
	if err != nil {
		return target{}, err
	} else if i := slices.IndexFunc(all, named(name)); i >= 0 {
		return all[i], nil
	}
	return target{}, fault.New(fault.NotFound, "no target has that name; `belay notify ls` lists them")
}

func (s *Service) log(ctx context.Context, tx *store.Tx, t target, verb, text string) {
	s.Attention.Events.Append(ctx, tx, event.Entry{Type: "notify." + verb, Text: text, Data: event.Data{"target": t.Name, "type": t.Type}})
}
