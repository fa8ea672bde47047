// Package stores finds, watches and reads the clients' own stores, for history, the reader and token counts.
// Nothing here can write to one.
package stores

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/login"
	"belay/backend/shell"
	"belay/backend/store"
	"belay/backend/watch"
)

// Service knows the homes.
type Service struct {
	DB     *store.DB
	Logins *login.Service
	Shell  *shell.Login
	Files  *watch.Files

	watching sync.Mutex
	watches  map[Home]map[string]func()

	mu        sync.Mutex
	followers []*follower
	hurried   int
	calm      chan struct{}
}

// Home is one login's store. A default login has several if shells disagree on where it is.
type Home struct {
	Login login.ID
	// Dir is absolute, and has no link in it.
	Dir string
}

// Client is the one that writes the store.
func (h Home) Client() client.Historian {
	historian, _ := h.Login.Client().(client.Historian)
	return historian
}

// Notice remembers the homes that a caller's environment names, or with none the login shell's.
func (s *Service) Notice(ctx context.Context, env environ.Env, dir string) (err error) {
	if len(env) == 0 {
		if env, err = s.Shell.Env(ctx); err != nil {
			return err
		}
	}
	known, err := store.All[Home](ctx, s.DB, `SELECT login, dir FROM client_homes`)
	var fresh []Home
	for _, each := range clients.All() {
		if historian, can := each.(client.Historian); can {
			home := Home{login.Default(each), historian.Home(client.Login{Env: env, Dir: dir})}
			if filepath.IsAbs(home.Dir) && !slices.Contains(known, home) {
				fresh = append(fresh, home)
			}
		}
	}
	if err != nil || len(fresh) == 0 {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		for _, home := range fresh {
			tx.Exec(ctx, `INSERT OR IGNORE INTO client_homes VALUES (?, ?)`, home.Login, home.Dir)
		}
		tx.AfterCommit(func() { s.changed(Home{}) })
		return nil
	})
}

// Homes lists the stores that exist, each once. A named login's claim to a folder wins.
func (s *Service) Homes(ctx context.Context) (homes []Home, err error) {
	named, err := s.Logins.Homes(ctx)
	if err != nil {
		return nil, err
	}
	var claims []Home
	for _, each := range named {
		if historian, can := each.ID.Client().(client.Historian); can {
			claims = append(claims, Home{each.ID, historian.Home(each.Login)})
		}
	}
	defaults, err := store.All[Home](ctx, s.DB, `SELECT login, dir FROM client_homes ORDER BY rowid`)
	for _, home := range slices.Concat(claims, defaults) {
		var missing error
		if home.Client() == nil || OnNetwork(home.Dir) {
			continue
		} else if home.Dir, missing = filepath.EvalSymlinks(home.Dir); missing != nil {
			continue
		}
		if !slices.ContainsFunc(homes, func(other Home) bool { return other.Dir == home.Dir && other.Client() == home.Client() }) {
			homes = append(homes, home)
		}
	}
	return homes, err
}

// List finds a home's conversations, and from then on watches the folders that they are in.
func (s *Service) List(home Home) (found []client.Stored, err error) {
	defer Contain(&err)
	view, err := openView(home.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer view.root.Close()
	found, err = home.Client().List(view)
	s.watch(home, view.folders)
	return found, err
}

// Contain is deferred to turn a panic into an error, so that one client's odd file does not stop the others.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("Belay failed on it: %v", cause)
	}
}

// Hurry marks work that background indexing must make way for, until done is called. It never waits.
func (s *Service) Hurry() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hurried++; s.hurried == 1 {
		s.calm = make(chan struct{})
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.hurried--; s.hurried == 0 {
			close(s.calm)
		}
	}
}

// MakeWay returns once nothing is in a Hurry, or ctx ends.
func (s *Service) MakeWay(ctx context.Context) {
	s.mu.Lock()
	calm := s.calm
	s.mu.Unlock()
	if calm != nil {
		select {
		case <-calm:
		case <-ctx.Done():
		}
	}
}
