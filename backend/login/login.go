package login

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/fault"
)

// Service knows the logins.
type Service struct {
	Config config.Source

	signedIn sync.Map // of checkKey to passedCheck
}

// Place is where a client would run, and with what.
type Place struct {
	Dir      string
	Env      environ.Env
	Settings config.Settings
}

// Opened is a login made ready to run in one place.
type Opened struct {
	client.Login
	ID     ID
	Client client.Terminal
	// Args are the owner's for this login.
	Args []string
}

// PlaceOf reads the settings that hold in a folder.
func (s *Service) PlaceOf(dir string, env environ.Env) (Place, error) {
	settings, err := s.Config.Load(dir, env)
	return Place{Dir: dir, Env: env, Settings: settings}, err
}

// All lists the logins in the default order.
func (s *Service) All(context.Context) (ids []ID, err error) {
	for _, each := range clients.All() {
		if _, runs := each.(client.Terminal); runs {
			ids = append(ids, Default(each))
		}
	}
	return ids, nil
}

// Find is Parse for a login that must exist.
func (s *Service) Find(ctx context.Context, text string) (ID, error) {
	id, err := Parse(text)
	if err != nil {
		return "", err
	}
	all, err := s.All(ctx)
	if err == nil && !slices.Contains(all, id) {
		err = fault.New(fault.NotFound, "there is no login %s; `belay usage` lists the logins", id)
	}
	return id, err
}

// FindOf finds a login of a client, which may be named without its client, or not at all. Either may be "".
func (s *Service) FindOf(ctx context.Context, clientName, text string) (ID, error) {
	text = cmp.Or(text, clientName)
	if clientName != "" && !strings.Contains(text, ":") && !strings.EqualFold(text, clientName) {
		text = clientName + ":" + text
	}
	id, err := s.Find(ctx, text)
	if err == nil && clientName != "" && !strings.EqualFold(id.ClientName(), clientName) {
		err = fault.New(fault.Usage, "%s is not a login of %s", id, clientName)
	}
	return id, err
}

// Open finds a login's program and environment.
func (s *Service) Open(ctx context.Context, id ID, place Place) (Opened, error) {
	if _, err := s.Find(ctx, string(id)); err != nil {
		return Opened{}, err
	}
	runs, _ := id.Client().(client.Terminal)
	program, err := Program(runs, place)
	return Opened{
		Login: client.Login{Program: program, Env: place.Env, Dir: place.Dir},
		ID:    id, Client: runs, Args: config.LoginArgs.Of(string(id), place.Settings),
	}, err
}

// Program finds a client's program.
func Program(c client.Client, place Place) (string, error) {
	named := config.ClientProgram.Of(c.Name(), place.Settings)
	path, err := place.Env.LookPath(ExpandHome(cmp.Or(named, c.Name()), place.Env), place.Dir)
	setting := "clients." + c.Name() + ".bin"
	if err != nil && named != "" {
		return "", fault.New(fault.Failed, "%s was not found: %w; correct %s or the setting %s", c.Title(), err, config.Variable(setting), setting)
	} else if err != nil {
		return "", fault.New(fault.Failed, "%s is not installed (%w); run `%s`, or set %s", c.Title(), err, c.InstallHint(), config.Variable(setting))
	}
	return path, nil
}

// ExpandHome reads a leading ~ as a shell would.
func ExpandHome(path string, env environ.Env) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return env.UserHome() + path[1:]
	}
	return path
}
