package headless

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/fault"
	"belay/backend/home"
	"belay/backend/login"
)

type custom = clients.Custom

// Find reads a built-in client's login, or the name of a custom client, whose one login is NAME:default.
func (s *Service) Find(ctx context.Context, text string) (login.ID, client.Headless, error) {
	word, name, named := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	if _, builtIn := clients.Named(word); builtIn {
		id, err := s.Logins.Find(ctx, text)
		found, runs := id.Client().(client.Headless)
		if err == nil && !runs {
			err = fault.New(fault.Usage, "%s cannot run headless", id.Title())
		}
		return id, found, err
	}
	found, err := clients.Specs(s.Home).Load(word)
	switch {
	case fault.KindOf(err) == fault.NotFound:
		return "", nil, fault.New(fault.Usage, "there is no client %q; the built-in ones are %s, and `belay client ls` lists yours",
			word, strings.Join(login.ClientNames(), ", "))
	case err != nil:
		return "", nil, err
	case named && name != login.DefaultName:
		return "", nil, fault.New(fault.Usage, "%s is a custom client, which has one login; write %[1]s", word)
	}
	return login.Default(found), found, nil
}

// CheckMode refuses a mode that a client does not list. The empty one is its default.
func CheckMode(c client.Headless, mode string) error {
	if mode = strings.TrimSpace(mode); mode == "" || slices.ContainsFunc(c.Modes(), func(known string) bool { return strings.EqualFold(known, mode) }) {
		return nil
	}
	if err := client.RefuseBypass([]string{mode}); err != nil {
		return err
	}
	return fault.New(fault.Usage, "%s has no mode %q; its modes are %s", c.Title(), mode, strings.Join(c.Modes(), ", "))
}

// Check finds out whether a login could run. A custom client cannot be asked, and counts as signed in.
func (s *Service) Check(ctx context.Context, id login.ID, place login.Place, maxAge time.Duration) login.Readiness {
	_, found, err := s.Find(ctx, string(id))
	if _, is := found.(custom); err == nil && !is {
		place.Dir = "" // With no terminal, no dialog asks to trust the folder.
		return s.Logins.Check(ctx, id, place, maxAge)
	} else if err == nil {
		_, _, err = s.open(ctx, id, found, place)
	}
	if err != nil {
		return login.Readiness{Problem: err.Error(), Missing: true}
	}
	return login.Readiness{LoginStatus: client.LoginStatus{SignedIn: true}}
}

// open finds a login's program and environment, and the owner's arguments for it.
func (s *Service) open(ctx context.Context, id login.ID, found client.Headless, place login.Place) (client.Login, []string, error) {
	if described, is := found.(custom); is {
		opened, err := described.Open(place.Env, cmp.Or(place.Dir, place.Env.UserHome()))
		return opened, nil, err
	}
	opened, err := s.Logins.Open(ctx, id, place)
	return opened.Login, opened.Args, err
}

// List describes every login that can run headless, and every spec, broken or not. It starts no process.
func (s *Service) List(ctx context.Context, place login.Place) ([]wire.HeadlessLogin, error) {
	ids, err := s.Logins.All(ctx)
	if err != nil {
		return nil, err
	}
	return Describe(s.Home, ids, place)
}

// Describe is List for some built-in logins, and needs no daemon.
func Describe(dir home.Dir, ids []login.ID, place login.Place) ([]wire.HeadlessLogin, error) {
	rows := []wire.HeadlessLogin{}
	for _, id := range ids {
		if found, runs := id.Client().(client.Headless); runs {
			_, err := login.Program(found, place)
			rows = append(rows, describe(id, found, err))
		}
	}
	specs := clients.Specs(dir)
	names, err := specs.Names()
	for _, name := range names {
		id := login.ID(name + ":" + login.DefaultName)
		row := wire.HeadlessLogin{Login: string(id), Client: name, Title: name, Modes: []string{}, Broken: true}
		if found, err := specs.Load(name); err != nil {
			row.Problem = wire.OrNil(err.Error())
		} else {
			_, err = found.Open(place.Env, cmp.Or(place.Dir, place.Env.UserHome()))
			row = describe(id, found, err)
		}
		file, _ := specs.Find(name) // It may have just been removed.
		row.Custom, row.File = true, wire.OrNil(file)
		rows = append(rows, row)
	}
	if err != nil {
		err = fmt.Errorf("list the custom clients: %w", err)
	}
	return rows, err
}

func describe(id login.ID, found client.Headless, missing error) wire.HeadlessLogin {
	row := wire.HeadlessLogin{Login: string(id), Client: id.ClientName(), Title: id.Title(), Modes: found.Modes(), Installed: missing == nil}
	if missing != nil {
		row.Problem = wire.OrNil(missing.Error())
	}
	return row
}
