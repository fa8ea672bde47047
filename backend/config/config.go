// Package config reads and writes the settings, and remembers which repositories are trusted.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
	"belay/backend/git"
	"belay/backend/home"
)

const maxFileSize = 1 << 20

// Settings are the values in force in one place.
type Settings struct {
	values map[string]any
	// Ignored lists what a repository set that does not count until `belay trust`.
	Ignored []string
}

// Source is where settings come from.
type Source struct {
	Home home.Dir
	// Clients are the names that a setting may use for a client.
	Clients []string
}

// RepoFiles are a repository's settings files: the shared one, then the personal one.
func RepoFiles(dir string) (shared, local string) {
	folder := filepath.Join(git.Root(dir), ".belay")
	return filepath.Join(folder, "config.toml"), filepath.Join(folder, "config.local.toml")
}

// Load reads the owner's file, then those of the repository around dir (unless dir is ""), then the variables.
func (s Source) Load(dir string, env environ.Env) (Settings, error) {
	values, err := s.readFile(s.Home.Settings())
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{values: values}
	if dir != "" {
		if err := s.addRepo(&settings, dir, env); err != nil {
			return Settings{}, err
		}
	}
	return s.addVariables(settings, env)
}

// Variables are the settings as if there were no file.
func (s Source) Variables(env environ.Env) (Settings, error) {
	return s.addVariables(Settings{values: map[string]any{}}, env)
}

func (s Source) addVariables(settings Settings, env environ.Env) (_ Settings, err error) {
	for _, name := range s.Names() {
		if text := strings.TrimSpace(env.Get(Variable(name))); text != "" {
			key, _ := s.keyOf(name)
			if settings.values[name], err = s.parse(key, text); err != nil {
				return Settings{}, fmt.Errorf("%s %w", Variable(name), err)
			}
		}
	}
	return settings, nil
}

func (s Source) addRepo(settings *Settings, dir string, env environ.Env) error {
	shared, local := RepoFiles(dir)
	if shared == s.Home.Settings() || shared == filepath.Join(env.UserHome(), ".belay", "config.toml") {
		return nil // In the home folder, .belay is a state folder.
	}
	for _, path := range []string{shared, local} {
		values, err := s.readFile(path)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			switch key, _ := s.keyOf(name); {
			case key.Scope == OwnerOnly:
				return fmt.Errorf("%s: %s is not a setting of a repository; move it to %s", path, name, s.Home.Settings())
			case key.Scope == Trusted && !s.Trusts(dir):
				settings.Ignored = append(settings.Ignored, name)
			default:
				settings.values[name] = values[name]
				if name == Order.Name && !s.Trusts(dir) {
					settings.values[untrustedOrder] = true
				}
			}
		}
	}
	if env.Get(Variable(Order.Name)) != "" {
		delete(settings.values, untrustedOrder)
	}
	return nil
}

const untrustedOrder = "(untrusted order)"

// OrderIsConsent is false when the order came from a repository that is not trusted, which cannot agree to a bill.
func (s Settings) OrderIsConsent() bool { return s.values[untrustedOrder] == nil }

func readText(path string) ([]byte, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && (info.Size() > maxFileSize || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a settings file: it must be a plain file of at most 1 MiB", path)
	}
	return files.ReadText(path)
}

func (s Source) readFile(path string) (map[string]any, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return s.decode(path, text)
}

func (s Source) decode(path string, text []byte) (map[string]any, error) {
	var document map[string]any
	if err := foreign.DecodeTOML(text, &document); err != nil {
		if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := broken.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return nil, fault.New(fault.Failed, "%s: %s; correct the file", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	values := map[string]any{}
	var walk func(prefix string, table map[string]any) error
	walk = func(prefix string, table map[string]any) (err error) {
		for _, part := range slices.Sorted(maps.Keys(table)) {
			name := canonical(prefix + part)
			if inner, ok := table[part].(map[string]any); ok {
				err = walk(name+".", inner)
			} else if err = s.put(values, name, table[part]); err != nil {
				line := 1 + bytes.Count(text[:locate(text, name).start], []byte("\n"))
				err = fault.New(fault.Failed, "%s:%d: %w", path, line, err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return values, walk("", document)
}

func (s Source) put(values map[string]any, name string, value any) error {
	key, err := s.keyOf(name)
	if err != nil {
		return err
	}
	if _, twice := values[name]; twice {
		return fmt.Errorf("%s is set twice; keep one", name)
	}
	if values[name], err = s.check(key, value); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	return nil
}
