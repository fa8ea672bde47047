package attachment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Save writes a received file into a folder, which it makes if need be, and returns its path. It replaces nothing.
func (p Places) Save(folder string, file File) (string, error) {
	folder, err := p.admit(folder, "")
	if err != nil {
		return "", err
	} else if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", refuse("%v", err)
	}
	stem, extension := harmless(file.Name)
	for number, suffix := 2, ""; ; number, suffix = number+1, fmt.Sprintf(" (%d)", number) {
		path := filepath.Join(folder, stem+suffix+extension)
		target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) // O_EXCL follows no link.
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", refuse("%v", err)
		}
		_, err = target.Write(file.Data)
		if err = errors.Join(err, target.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}

// What agents read unasked, by the first word of its name: CLAUDE.local.md, AGENTS.override.md, settings.local.json.
const (
	instructionNames = "claude agents agent gemini grok qwen skill system append_system memory copilot-instructions belay"
	settingNames     = "mcp mcp_config mcp-config settings hooks opencode"
)

// SavedName is what Save calls a file, unless the name is taken.
func SavedName(name string) string {
	stem, extension := harmless(name)
	return stem + extension
}

// harmless makes a name that is valid on every system, and that no agent takes for its instructions.
func harmless(name string) (stem, extension string) {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unprintable(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	extension = filepath.Ext(name)
	stem = strings.TrimSuffix(name, extension)
	first, _, _ := strings.Cut(stem, ".")
	switch {
	case !filepath.IsLocal(name): // It is empty, or a device of Windows.
		stem = "_" + stem
	case !among(imageEndings+" "+textEndings, ending(name)),
		among(".md", extension) && (among(instructionNames, first) || among("instructions prompt agent", ending(stem))),
		among(".json", extension) && among(settingNames, first):
		stem += " (attachment)"
	}
	return stem, extension
}
