package pipeline

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/config"
	"belay/backend/fault"
	"belay/backend/git"
)

// Library finds pipelines and prompt templates. It reads their files at each use, so an edit needs no restart.
type Library struct{ Config config.Source }

type named struct {
	name, source string
	load         func() (Pipeline, error)
}

// Resolve reads what --pipeline takes: a name, a comma list of stations, a JSON array, or the path of a JSON file.
// A relative path starts at dir, the caller's folder, or at repo if dir is "". Empty text is the Default.
func (l Library) Resolve(text, repo, dir string) (Pipeline, error) {
	text = cmp.Or(trim(text), Default)
	switch {
	case len(text) > maxSize:
		return nil, fault.New(fault.Usage, "a pipeline may be at most %d KiB", maxSize>>10)
	case text[0] == '[' || text[0] == '{':
		return parseJSON(text)
	case filepath.IsAbs(text):
		return readFile(text)
	case IsPath(text):
		return readFile(filepath.Join(cmp.Or(dir, repo), text))
	}
	var names []string
	for _, known := range l.known(repo) {
		if known.name == word(text) {
			return known.load()
		}
		names = append(names, known.name)
	}
	if !strings.ContainsAny(text, ",:") && kindOf(word(text)) == "" {
		return nil, fault.New(fault.Usage, "there is no pipeline %.40q; use one of %s, a list such as build,test,human,land, or a .json file",
			text, strings.Join(names, ", "))
	}
	return parseList(text)
}

// IsPath reports whether Resolve takes text for the path of a file.
func IsPath(text string) bool {
	text = word(trim(text))
	return strings.IndexAny(text, "[{") != 0 && (strings.ContainsAny(text, `/\`) || strings.HasSuffix(text, ".json"))
}

// List gives the pipelines that have a name in repo, which may be "". One that cannot be used says why.
func (l Library) List(repo string) (list []wire.Pipeline) {
	for _, known := range l.known(repo) {
		p, err := known.load()
		if slices.ContainsFunc(list, func(earlier wire.Pipeline) bool { return earlier.Name == known.name }) {
			err = fault.New(fault.Usage, "an earlier pipeline has this name; rename the file")
		}
		row := wire.Pipeline{Name: known.name, Source: known.source, Stations: append([]Station{}, p...)}
		if err != nil {
			row.Problem = new(err.Error())
		}
		list = append(list, row)
	}
	return list
}

// known puts a repository's last, so that it cannot take a human station out of a pipeline that the owner names.
func (l Library) known(repo string) (all []named) {
	for _, preset := range presets {
		all = append(all, named{preset[0], "preset", func() (Pipeline, error) { return parseList(preset[1]) }})
	}
	for _, file := range filesIn(l.Config.Home.File("pipelines"), ".json") {
		all = append(all, named{file.name, "home", func() (Pipeline, error) { return readFile(file.path) }})
	}
	if repo == "" {
		return all
	}
	for _, file := range filesIn(filepath.Join(git.Root(repo), ".belay", "pipelines"), ".json") {
		all = append(all, named{file.name, "repository", func() (Pipeline, error) {
			p, err := readFile(file.path)
			// A chain can widen a mode or name a login that bills, so it needs trust as a command does.
			if slices.ContainsFunc(p, func(s Station) bool { return s.Command != "" || len(s.Chain) > 0 }) && !l.Config.Trusts(repo) {
				err = fault.New(fault.Refused, "%s has commands or chains of its own; read it, then run `belay trust` in that repository", file.path)
			}
			return p, err
		}})
	}
	return all
}

type namedFile struct{ name, path string }

func filesIn(folder, extension string) (found []namedFile) {
	entries, _ := os.ReadDir(folder) // There is no folder until the first.
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(word(entry.Name()), extension); ok && entry.Name()[0] != '.' {
			found = append(found, namedFile{name, filepath.Join(folder, entry.Name())})
		}
	}
	return found
}
