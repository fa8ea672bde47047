// Package frontmatter reads and writes the YAML at the top of a Markdown file.
package frontmatter

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"belay/backend/foreign"
)

// Fields holds what follows each key, as it was typed. People type what is not YAML, such as a description with a
// bare colon, and the clients accept it, so each value is parsed by itself.
type Fields map[string]string

// Parse splits a text with LF line ends into its fields and its trimmed body. Keys are in lower case.
func Parse(text string) (Fields, string) {
	text = strings.TrimSpace(text)
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) != "---" {
		return nil, text
	}
	fields, key, start, at, prose := Fields{}, "", 0, 0, false
	for line := range strings.Lines(rest) {
		name, _, found := strings.Cut(line, ":")
		end := strings.TrimRight(line, " \t\n") == "---"
		if end || found && isKey(name) {
			if _, taken := fields[key]; key != "" && !taken {
				fields[key] = rest[start:at]
			}
			key, start = strings.ToLower(strings.Trim(name, `"' `)), at+len(name)+1
		}
		if at += len(line); end && (len(fields) > 0 || !prose) {
			return fields, strings.TrimSpace(rest[at:])
		} else if end {
			break // The two lines were horizontal rules.
		}
		prose = prose || line[0] != '#' && strings.TrimSpace(line) != ""
	}
	return nil, text
}

func isKey(name string) bool {
	name = strings.Trim(strings.TrimRight(name, " "), `"'`)
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func (f Fields) node(key string) *yaml.Node {
	var entry struct{ Value yaml.Node }
	if yaml.Unmarshal([]byte("value: "+strings.TrimLeft(f[key], " \t")), &entry) != nil {
		return &yaml.Node{}
	}
	return &entry.Value
}

// Text is a field as text, even where YAML would see a list ("[message]") or a comment ("fix #12").
func (f Fields) Text(key string) string {
	node := f.node(key)
	if node.Tag == "!!null" {
		return ""
	}
	if node.Kind == yaml.ScalarNode && (node.LineComment == "" || strings.HasPrefix(node.LineComment, "# ")) {
		return strings.TrimSpace(node.Value)
	}
	return strings.Join(strings.Fields(f[key]), " ")
}

// List reads a YAML list, or names between commas or spaces. "Bash(git add:*)" is one name.
func (f Fields) List(key string) (list []string) {
	if node := f.node(key); node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			list = append(list, item.Value)
		}
		return list
	}
	text, depth, start := strings.Join(strings.Fields(strings.Trim(f.Text(key), "[]")), " ")+",", 0, 0
	for i, r := range text {
		switch {
		case r == '(' || r == '{':
			depth++
		case r == ')' || r == '}':
			depth--
		case depth <= 0 && (r == ',' || r == ' ') || i == len(text)-1:
			if item := strings.Trim(text[start:i], `"'`); item != "" && item != "-" {
				list = append(list, item)
			}
			start = i + 1
		}
	}
	return list
}

// Field is a key and a value that JSON can hold.
type Field struct {
	Key   string
	Value any
}

// Render writes a file that starts with a comment and the fields that are not empty. Each value is JSON, which is YAML
// too, and stays on one line.
func Render(comment, body string, fields ...Field) string {
	var lines strings.Builder
	for _, field := range fields {
		var value strings.Builder
		encoder := json.NewEncoder(&value)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(field.Value) != nil {
			continue
		}
		if line := value.String(); line != "\"\"\n" && line != "null\n" && line != "[]\n" {
			lines.WriteString(field.Key + ": " + foreign.Literal(line))
		}
	}
	return "---\n# " + comment + "\n" + lines.String() + "---\n\n" + body + "\n"
}
