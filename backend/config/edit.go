package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
)

// Set changes one setting in a file, and keeps the rest of it, comments too.
func (s Source) Set(path, name, text string) error {
	name = canonical(name)
	key, err := s.keyOf(name)
	if err != nil {
		return err
	}
	if key.Scope == OwnerOnly && path != s.Home.Settings() {
		return fault.New(fault.Usage, "%s is not a setting of a repository; set it without --repo or --local", name)
	}
	value, err := s.parse(key, strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	before, err := readText(path)
	if err != nil {
		return err
	}
	literal, err := json.Marshal(value) // For these types JSON is also TOML.
	if err != nil {
		return err
	}
	after := withValue(before, name, foreign.Literal(string(literal)))
	if len(after) > maxFileSize {
		return fault.New(fault.Refused, "that would make %s larger than 1 MiB, which is the limit", path)
	} else if _, err := s.decode(path, after); err != nil {
		if _, already := s.decode(path, before); already != nil {
			return already
		}
		return fmt.Errorf("%s is part of an inline table in %s; edit that file instead", name, path)
	}
	return files.Replace(path, after)
}

// place is where a setting stands in a file, or where it would go.
type place struct {
	start, end int
	found      bool
	table      string // the table around the place, with a dot at its end
}

func locate(text []byte, name string) (at place) {
	var parser unstable.Parser
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		node := parser.Expression()
		key, end := "", 0
		for parts := node.Key(); parts.Next(); {
			key = canonical(key + string(parts.Node().Data) + ".")
			end = int(parts.Node().Raw.Offset + parts.Node().Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			table, key = key, ""
		}
		if key != "" && table+key == name+"." {
			return place{start: int(node.Raw.Offset), end: end, found: true, table: table}
		}
		if strings.HasPrefix(name, table) && len(table) >= len(at.table) {
			lineEnd := len(text)
			if i := bytes.IndexByte(text[end:], '\n'); i >= 0 {
				lineEnd = end + i + 1
			}
			at = place{start: lineEnd, end: lineEnd, table: table}
		}
	}
	return at
}

func withValue(text []byte, name, literal string) []byte {
	at := locate(text, name)
	parts := strings.Split(strings.TrimPrefix(name, at.table), ".")
	for i, part := range parts {
		if strings.Contains(part, ":") {
			parts[i] = fmt.Sprintf("%q", part)
		}
	}
	line := strings.Join(parts, ".") + " = " + literal
	if !at.found {
		lineEnd := "\n"
		if bytes.Contains(text, []byte("\r\n")) {
			lineEnd = "\r\n"
		}
		if line += lineEnd; at.start > 0 && text[at.start-1] != '\n' {
			line = lineEnd + line
		}
	}
	return slices.Concat(text[:at.start], []byte(line), text[at.end:])
}
