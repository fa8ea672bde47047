package history

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/fault"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/proc"
	"belay/backend/store"
)

// newestCopy holds for one row of each conversation, which a hand-off may have carried to several homes.
const newestCopy = `NOT EXISTS (SELECT 1 FROM conversations o WHERE o.key = c.key AND o.id != c.id AND (?1 = '' OR o.login = ?1)
	AND (o.updated, -o.gone, o.modified, o.id) > (c.updated, -c.gone, c.modified, c.id)) AND (?1 = '' OR c.login = ?1)`

// filter is a WHERE clause that starts with newestCopy.
type filter struct {
	where string
	args  []any
}

func newFilter(id login.ID) filter { return filter{newestCopy, []any{id}} }

func (f *filter) add(condition string, args ...any) {
	f.where, f.args = f.where+" AND "+condition, slices.Concat(f.args, args)
}

func (f *filter) among(column string, values []string) {
	f.add(column+` IN (SELECT value FROM json_each(?))`, store.JSON[[]string]{V: append([]string{}, values...)})
}

func (s *Service) rows(ctx context.Context, f filter, limit, offset int) ([]row, error) {
	return store.All[row](ctx, s.db, `SELECT * FROM conversations c WHERE `+f.where+` ORDER BY c.updated DESC, c.id DESC LIMIT ? OFFSET ?`,
		slices.Concat(f.args, []any{cmp.Or(limit, -1), offset})...)
}

// company is who is, or has been, in each conversation.
type company struct {
	legs []stores.Leg
	// These are by a conversation's id.
	agent         map[string]string
	current, live map[string]bool
}

func (s *Service) company(ctx context.Context) (c company, err error) {
	c = company{agent: map[string]string{}, current: map[string]bool{}, live: map[string]bool{}}
	if c.legs, err = s.Stores.Legs(ctx); err != nil {
		return c, err
	}
	workers, err := s.Agents(ctx)
	if err != nil {
		return c, err
	}
	for _, leg := range c.legs {
		c.agent[leg.Key()] = leg.Agent
	}
	for _, worker := range workers {
		if key := worker.Conversation; worker.Running && key != "" {
			c.agent[key], c.current[key], c.live[key] = worker.Name, true, true
		}
	}
	marked, err := store.All[row](ctx, s.db, `SELECT key, pid FROM conversations WHERE pid > 0`)
	for _, r := range marked {
		if proc.Alive(r.PID) {
			c.live[r.Key] = true
		}
	}
	return c, err
}

func (c company) wire(r row) wire.Conversation {
	r.Hidden = r.Hidden && c.agent[r.Key] == "" // A client may disown a conversation that a hand-off brought it.
	whyNot := r.whyNotResumed()
	return wire.Conversation{
		ID: r.Key, Client: r.Client, Login: string(r.Login), Title: wire.OrNil(r.Title), Dir: wire.OrNil(r.Dir),
		Repo: wire.OrNil(r.Repo), Branch: wire.OrNil(r.Branch), StartedAt: r.Started.OrNil(), UpdatedAt: r.Updated.Time, Size: r.Size,
		Agent: wire.OrNil(c.agent[r.Key]), Managed: c.agent[r.Key] != "", Current: c.current[r.Key], Live: c.live[r.Key],
		Hidden: r.Hidden, Parent: wire.OrNil(r.Parent), Archived: r.Gone, Readable: r.skimmer() != nil,
		CanContinue: whyNot == "", WhyNot: wire.OrNil(whyNot), Snippet: []wire.Fragment{},
	}
}

func (r row) whyNotResumed() string {
	switch _, resumes := r.Login.Client().(client.Resumer); {
	case !resumes:
		return "Belay cannot resume a conversation of " + r.Login.Title()
	case r.Hidden:
		return "it is a subagent's thread, or one that " + r.Login.Title() + " does not offer"
	case r.Dir == "":
		return "it does not say which folder it ran in"
	}
	return ""
}

// List answers from the index as it stands, newest first.
func (s *Service) List(ctx context.Context, query wire.HistoryQuery) ([]wire.Conversation, error) {
	company, err := s.company(ctx)
	if err != nil {
		return nil, err
	}
	base, err := company.filter(query)
	if err != nil {
		return nil, err
	}
	words := parseSearch(query.Search)
	f := base
	words.narrow(&f)
	rows, err := s.rows(ctx, f, query.Limit, query.Offset)
	if err == nil && len(rows) == 0 && len(words.words) > 0 {
		if rows, err = s.rows(ctx, f, 1, 0); err == nil && len(rows) == 0 { // No word is whole yet, perhaps.
			f, words.starts = base, true
			words.narrow(&f)
		}
		rows, err = s.rows(ctx, f, query.Limit, query.Offset)
	}
	list := make([]wire.Conversation, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		list[i] = company.wire(rows[i])
		list[i].Snippet, err = words.snippet(ctx, s.db, rows[i].Key)
	}
	return list, err
}

func (c company) filter(query wire.HistoryQuery) (f filter, err error) {
	var only login.ID
	if query.Login != "" {
		if only, err = login.Parse(query.Login); err != nil {
			return f, err
		}
	}
	f = newFilter(only)
	if names := strings.FieldsFunc(query.Client, func(r rune) bool { return r == ',' || r == ' ' }); len(names) > 0 {
		for i, name := range names {
			id, err := login.Parse(name)
			if names[i] = id.ClientName(); err != nil {
				return f, err
			}
		}
		f.among(`c.client`, names)
	}
	if repo := query.Repo; filepath.IsAbs(repo) {
		f.add(`(c.repo = ? OR c.dir = ?)`, stores.Repos{}.Of(repo), filepath.Clean(repo))
	} else if repo != "" {
		f.add(`(instr(c.haystack, ?) AND lower(substr(replace(c.repo, '\', '/'), -length(?) - 1)) = lower('/' || ?))`, strings.ToLower(repo), repo, repo)
	}
	var managed, its, live []string
	for _, leg := range c.legs {
		if managed = append(managed, leg.Key()); strings.EqualFold(leg.Agent, query.Agent) {
			its = append(its, leg.Key())
		}
	}
	for key := range c.live {
		live = append(live, key)
	}
	if !query.Hidden {
		f.add(`(NOT c.hidden OR c.key IN (SELECT value FROM json_each(?)))`, store.JSON[[]string]{V: append(managed, "")})
	}
	switch {
	case query.Managed && query.External:
		return f, fault.New(fault.Usage, "a conversation is either managed or external; ask for one of the two")
	case query.Managed:
		f.among(`c.key`, managed)
	case query.External:
		f.among(`c.key NOT`, managed)
	}
	if query.Agent != "" {
		f.among(`c.key`, its)
	}
	if query.Live {
		f.among(`c.key`, live)
	}
	return f, nil
}
