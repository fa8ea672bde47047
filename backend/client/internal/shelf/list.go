// Package shelf has what every client needs to list its store and to skim a transcript.
package shelf

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// maxSideFile is the most that is read of a file that is no transcript.
const maxSideFile = 32 << 20

// Top reads the folder that all else is in. Only its failure fails a listing, and a missing one is empty.
func Top(home fs.FS, dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(home, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// Entries are as much of a folder as can be read.
func Entries(home fs.FS, dir string) []fs.DirEntry {
	entries, _ := fs.ReadDir(home, dir)
	return entries
}

// File describes an entry of dir, if it is an ordinary file with this suffix. The rest of its name is the ID.
func File(dir string, entry fs.DirEntry, suffix string) (client.Stored, bool) {
	stem, matches := strings.CutSuffix(entry.Name(), suffix)
	if !matches || !entry.Type().IsRegular() {
		return client.Stored{}, false
	}
	info, err := entry.Info()
	if err != nil {
		return client.Stored{}, false
	}
	return client.Stored{Path: path.Join(dir, entry.Name()), Size: info.Size(), Modified: info.ModTime(), Known: client.Summary{ID: stem}}, true
}

// FirstOf describes the first of these names that is an ordinary file in dir.
func FirstOf(home fs.FS, dir string, names ...string) (client.Stored, bool) {
	for _, name := range names {
		if info, err := fs.Stat(home, path.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			return client.Stored{Path: path.Join(dir, name), Size: info.Size(), Modified: info.ModTime()}, true
		}
	}
	return client.Stored{}, false
}

// Walk finds the files of JSON lines among a folder's entries, and below them.
func Walk(home fs.FS, dir string, entries []fs.DirEntry) (found []client.Stored) {
	for _, entry := range entries {
		if stored, ok := File(dir, entry, ".jsonl"); ok {
			found = append(found, stored)
		} else if entry.IsDir() {
			below := path.Join(dir, entry.Name())
			found = append(found, Walk(home, below, Entries(home, below))...)
		}
	}
	return found
}

// Text reads a side file without its BOM. One that cannot be read is empty.
func Text(home fs.FS, name string) string {
	file, err := home.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxSideFile))
	return string(bytes.TrimPrefix(text, []byte("\uFEFF")))
}

// Lines gives the records of a side file that are whole.
func Lines(home fs.FS, name string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		for line := range strings.Lines(Text(home, name)) {
			if foreign.Valid(line) && !yield(gjson.Parse(line)) {
				return
			}
		}
	}
}
