package homes

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"belay/backend/files"
)

// Table is an object of JSON or a table of TOML.
type Table = map[string]any

// Settings is a kind of file that a second login gets its own copy of.
type Settings struct {
	Decode func(text []byte, into any) error
	Encode func(value any) ([]byte, error)
	// Lists name the tables whose entries, such as MCP servers, are shared whole or not at all.
	Lists []string
	// WritesBlanks is for a file in which the client writes false or an empty list where nothing was chosen.
	WritesBlanks bool
}

// JSON is settings in JSON, whose numbers keep their digits.
func JSON(lists ...string) Settings {
	return Settings{
		Lists:  lists,
		Encode: func(value any) ([]byte, error) { return json.MarshalIndent(value, "", "  ") },
		Decode: func(text []byte, into any) error {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			return decoder.Decode(into)
		},
	}
}

// Read takes a missing or blank file for an empty table.
func (s Settings) Read(path string) (Table, error) {
	table := Table{}
	text, err := files.ReadText(path)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return table, ignoreMissing(err)
	}
	if err := s.Decode(text, &table); err != nil {
		return nil, fmt.Errorf("%s: %w; correct it and try again", path, err)
	}
	if table == nil {
		return Table{}, nil
	}
	return table, nil
}

// Share brings the file at path up to date with shared, except where the login has set, changed or removed a value
// since the last time. A file beside it has the fingerprints of what was shared then.
func (s Settings) Share(shared Table, path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil // The user's own link may lead to the default login's file.
	}
	own, err := s.Read(path)
	if err != nil {
		return err
	}
	record := filepath.Join(filepath.Dir(path), ".belay-shared", filepath.Base(path))
	before, err := JSON().Read(record)
	if err != nil || len(own) == 0 {
		before = Table{} // With nothing to go by, all that the login has is its own.
	}
	if merged := s.merge(own, shared, before, false); !reflect.DeepEqual(merged, own) {
		text, err := s.Encode(merged)
		if err == nil {
			err = files.Replace(path, text)
		}
		if err != nil {
			return err
		}
	}
	if now := fingerprint(shared); !reflect.DeepEqual(now, before) {
		text, err := json.Marshal(now)
		return errors.Join(err, files.Replace(record, text))
	}
	return nil
}

func (s Settings) merge(own, shared, before Table, isList bool) Table {
	merged := Table{}
	maps.Copy(merged, own)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(shared)), slices.Collect(maps.Keys(before))) {
		ownTable, isTable := own[key].(Table)
		sharedTable, sharesTable := shared[key].(Table)
		beforeTable, _ := before[key].(Table)
		untouched := reflect.DeepEqual(fingerprint(own[key]), before[key]) || s.WritesBlanks && before[key] == nil && isBlank(own[key])
		switch {
		case untouched && shared[key] == nil:
			delete(merged, key)
		case untouched:
			merged[key] = shared[key]
		case !isList && (isTable || own[key] == nil) && (sharesTable || shared[key] == nil):
			if inner := s.merge(ownTable, sharedTable, beforeTable, slices.Contains(s.Lists, key)); isTable || len(inner) > 0 {
				merged[key] = inner
			}
		}
	}
	return merged
}

// fingerprint keeps the shape of a value and none of its content.
func fingerprint(value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case Table:
		shape := Table{}
		for key, inner := range value {
			shape[key] = fingerprint(inner)
		}
		return shape
	default:
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", value)))
	}
}

// isBlank reports whether a value is missing, false or an empty list.
func isBlank(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == false || isList && len(list) == 0
}

// Drop removes the named keys at every depth.
func Drop(table Table, keys ...string) {
	for key, value := range table {
		if slices.Contains(keys, key) {
			delete(table, key)
		} else if inner, ok := value.(Table); ok {
			Drop(inner, keys...)
		}
	}
}

// At is the table under a key, or nil.
func At(table Table, key string) Table {
	inner, _ := table[key].(Table)
	return inner
}
