package config

import (
	"slices"
	"strings"

	"belay/backend/fault"
)

// Scope says who may set a key.
type Scope int

// The scopes.
const (
	Anywhere  Scope = iota
	Trusted         // a repository only after `belay trust`
	OwnerOnly       // never a repository
)

// Spec describes a setting. In its name, CLIENT and LOGIN stand for any client or login.
type Spec struct {
	Name, Doc string
	Scope     Scope
	Default   any
	// Max bounds a number, which is never below zero.
	Max int64
	// Logins is set for a list whose entries are logins.
	Logins bool
}

// Key is a setting whose values are of one type.
type Key[T bool | int64 | string | []string] struct{ Spec }

// Specs lists every setting.
var Specs []Spec

func define[T bool | int64 | string | []string](fallback T, spec Spec) Key[T] {
	spec.Default = fallback
	Specs = append(Specs, spec)
	return Key[T]{spec}
}

// The settings.
var (
	Port = define[int64](7431, Spec{Name: "port", Scope: OwnerOnly, Max: 65535,
		Doc: "The daemon's port on loopback. 0 picks a free one."})
	Tray = define(true, Spec{Name: "tray", Scope: OwnerOnly,
		Doc: "Start the tray with the first agent."})
	Notifications = define(true, Spec{Name: "notifications", Scope: OwnerOnly,
		Doc: "Notify of each new attention item."})
	Order = define([]string{}, Spec{Name: "order", Logins: true,
		Doc: "The logins to hand off to, best first. Empty means every login that is not billed per token."})
	AutoHandoff = define(true, Spec{Name: "handoff.auto",
		Doc: "Hand off without being asked."})
	ClientProgram = define("", Spec{Name: "clients.CLIENT.bin", Scope: Trusted,
		Doc: "The client's program, in place of the one on PATH."})
	LoginArgs = define([]string{}, Spec{Name: "logins.LOGIN.args", Scope: Trusted,
		Doc: "Arguments for every leg on this login."})
)

// In reads the setting.
func (k Key[T]) In(settings Settings) T { return k.Of("", settings) }

// Of reads the setting of one client or login.
func (k Key[T]) Of(subject string, settings Settings) T {
	value, set := settings.values[k.named(subject)].(T)
	if !set && strings.HasSuffix(subject, ":default") {
		return k.Of(strings.TrimSuffix(subject, ":default"), settings)
	} else if !set {
		value, _ = k.Default.(T)
	}
	return value
}

func (s Spec) named(subject string) string {
	return strings.NewReplacer("CLIENT", subject, "LOGIN", subject).Replace(s.Name)
}

// Variable is the environment variable that sets a key: BELAY_HANDOFF_AUTO, BELAY_CLAUDE_BIN.
func Variable(name string) string {
	return "BELAY_" + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(strings.TrimPrefix(name, "clients.")))
}

// Names lists the settings, with each client in turn for CLIENT and LOGIN.
func (s Source) Names() (names []string) {
	for _, spec := range Specs {
		for _, client := range s.Clients {
			names = append(names, spec.named(client))
		}
	}
	return slices.Compact(names)
}

func (s Source) keyOf(name string) (Spec, error) {
	subject := ""
	if parts := strings.Split(name, "."); len(parts) == 3 {
		subject = parts[1]
	}
	known := make([]string, len(Specs))
	for i, spec := range Specs {
		known[i] = spec.Name
		if spec.Name == name && strings.ToLower(name) == name {
			return spec, nil
		} else if spec.named(subject) == name {
			return spec, s.checkLogin(subject)
		}
	}
	return Spec{}, fault.New(fault.Usage, "there is no setting %q; the settings are %s", name, strings.Join(known, ", "))
}

// Get reads a setting by its name.
func (s Source) Get(settings Settings, name string) (any, error) {
	name = strings.ToLower(name)
	key, err := s.keyOf(name)
	if value, set := settings.values[name]; set {
		return value, nil
	}
	return key.Default, err
}
