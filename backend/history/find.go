package history

import (
	"context"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/history/stores"
	"belay/backend/store"
)

const leastPrefix = 4

// Get describes one conversation, named by its id, the start of that, or an agent that is in it.
func (s *Service) Get(ctx context.Context, id string) (wire.Conversation, error) {
	r, err := s.find(ctx, id)
	if err != nil {
		return wire.Conversation{}, err
	}
	company, err := s.company(ctx)
	return company.wire(r), err
}

// Locate is a stores.Locator. An archived transcript is unpacked first.
func (s *Service) Locate(ctx context.Context, id string) (stores.Located, error) {
	r, err := s.find(ctx, id)
	if err != nil {
		return stores.Located{}, err
	}
	home, err := s.source(r)
	if err == nil && !r.Gone {
		err = s.vouch(ctx, home)
	} else if err == nil { // It may go on from earlier files.
		var others []row
		others, err = store.All[row](ctx, s.db, `SELECT * FROM conversations WHERE gone AND key = ? AND home = ?`, r.Key, r.Home)
		for _, other := range others {
			_, _ = s.source(other) // The reader marks a part that is missing.
		}
	}
	return stores.Located{ID: r.Key, Home: home, Path: r.Path, Whole: r.Whole, Dir: r.Dir}, err
}

// vouch refuses a home that no login has, so that an index edited by hand reads nothing.
func (s *Service) vouch(ctx context.Context, home stores.Home) error {
	homes, err := s.Stores.Homes(ctx)
	if err == nil && !slices.ContainsFunc(homes, func(known stores.Home) bool { return known.Dir == home.Dir }) {
		return fault.New(fault.Refused, "%s is no longer the home of a login; run `belay history refresh`", home.Dir)
	}
	return err
}

func (s *Service) find(ctx context.Context, id string) (row, error) {
	id = strings.TrimSpace(id)
	rows, err := s.matching(ctx, id)
	if err == nil && len(rows) == 0 { // It may be newer than the last scan.
		if err = s.scanAll(ctx, false); err == nil {
			rows, err = s.matching(ctx, id)
		}
	}
	switch {
	case err != nil:
		return row{}, err
	case len(rows) == 0:
		return row{}, fault.New(fault.NotFound, "there is no conversation %.80q; `belay history` lists them, and the first %d characters of an id will do", id, leastPrefix)
	case len(rows) > 1:
		return row{}, fault.New(fault.Usage, "%q starts the ids of several conversations, such as %s and %s; give more of it", id, rows[0].Key, rows[1].Key)
	}
	return rows[0], nil
}

// matching returns up to two conversations, by the first way of naming that finds any.
func (s *Service) matching(ctx context.Context, id string) ([]row, error) {
	where := func(condition string, args ...any) ([]row, error) {
		f := newFilter("")
		f.add(condition, args...)
		return s.rows(ctx, f, 2, 0)
	}
	if rows, err := where(`c.key = ?`, id); err != nil || len(rows) > 0 {
		return rows, err
	}
	workers, err := s.Agents(ctx)
	if err != nil {
		return nil, err
	}
	for _, worker := range workers {
		if strings.EqualFold(worker.Name, id) && worker.Conversation != "" {
			return where(`c.key = ?`, worker.Conversation)
		}
	}
	const own = `lower(substr(c.key, length(c.client) + 2))`
	id = strings.ToLower(id)
	if rows, err := where(`? IN (lower(c.key), `+own+`)`, id); err != nil || len(rows) > 0 || len(id[strings.Index(id, ":")+1:]) < leastPrefix {
		return rows, err
	}
	const starts = `(instr(lower(c.key), ?) = 1 OR instr(` + own + `, ?) = 1)`
	if rows, err := where(starts+` AND NOT c.hidden`, id, id); err != nil || len(rows) > 0 {
		return rows, err
	}
	return where(starts, id, id)
}
