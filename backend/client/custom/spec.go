// Package custom makes a headless client of any agent CLI that a JSON spec describes.
package custom

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/client"
)

type spec struct {
	Name  string
	Bin   string
	Stdin string
	Args  []json.RawMessage
	Modes struct {
		Default string
		Allowed []string
	}
	ForbiddenFlags []string
	Result         struct{ Format, SessionID, Message, StopReason string }
}

// group is one entry of args. An optional one is dropped whole when a placeholder in it has no value.
type group struct {
	words    []string
	optional bool
}

var (
	placeholders = []string{"prompt", "promptFile", "cwd", "mode", "model", "resume", "maxTurns", "runDir"}
	placeholder  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*[a-zA-Z]+\s*\}\}`) })
	validName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,29}$`) })
)

func keyOf(match string) string { return strings.TrimSpace(strings.Trim(match, "{}")) }

func keysIn(words ...string) (keys []string) {
	for _, word := range words {
		for _, match := range placeholder().FindAllString(word, -1) {
			keys = append(keys, keyOf(match))
		}
	}
	return keys
}

func template(name string) string {
	return fmt.Sprintf(`{
  "name": %[1]q,
  "bin": %[1]q,
  "stdin": "ignore",
  "args": ["--json", ["--model", "{{model}}"], ["--resume", "{{resume}}"], "--prompt-file", "{{promptFile}}"],
  "modes": { "default": "default", "allowed": ["default"] },
  "forbiddenFlags": [],
  "result": { "format": "json", "sessionId": "session_id", "message": "result", "stopReason": "stop_reason" }
}
`, name)
}

// decode reads the fields that Belay knows, and fills in those that may be left out.
func decode(source []byte, name string) (s spec, err error) {
	err = json.Unmarshal(source, &s)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return s, fmt.Errorf("line %d is not JSON: %w", 1+strings.Count(string(source[:max(syntax.Offset-1, 0)]), "\n"), err)
	} else if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is && wrong.Field != "" {
		return s, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrong.Field[:1])+wrong.Field[1:], wrong.Value)
	} else if err != nil {
		return s, errors.New("a spec is a JSON object")
	}
	s.Name, s.Stdin = strings.ToLower(strings.TrimSpace(cmp.Or(s.Name, name))), strings.ToLower(cmp.Or(s.Stdin, "ignore"))
	if len(s.Modes.Allowed) == 0 {
		s.Modes.Allowed = []string{"default"}
	}
	s.Modes.Default = cmp.Or(s.Modes.Default, s.Modes.Allowed[0])
	r := &s.Result
	r.Format, r.SessionID = strings.ToLower(cmp.Or(r.Format, "json")), cmp.Or(r.SessionID, "session_id")
	r.Message, r.StopReason = cmp.Or(r.Message, "result"), cmp.Or(r.StopReason, "stop_reason")
	return s, nil
}

func (s spec) check() error {
	switch {
	case strings.TrimSpace(s.Bin) == "":
		return errors.New(`"bin" must name the program to run`)
	case strings.ContainsAny(s.Bin, "<>|&;"):
		return errors.New(`"bin" is run with no shell, so it cannot hold < > | & or ;`)
	case s.Stdin != "pipe" && s.Stdin != "ignore":
		return errors.New(`"stdin" must be "pipe" or "ignore"`)
	case s.Args == nil:
		return errors.New(`"args" must be a list of strings and groups`)
	case !slices.Contains(s.Modes.Allowed, s.Modes.Default):
		return fmt.Errorf(`the default mode %q is not in "modes.allowed"`, s.Modes.Default)
	case !slices.Contains([]string{"json", "jsonl", "text"}, s.Result.Format):
		return errors.New(`"result.format" must be "json", "jsonl" or "text"`)
	}
	return client.RefuseBypass(s.Modes.Allowed)
}

func (s spec) groups() ([]group, error) {
	groups, prompted := make([]group, len(s.Args)), s.Stdin == "pipe"
	for i, entry := range s.Args {
		g := &groups[i]
		if g.optional = entry[0] != '"'; !g.optional {
			entry = slices.Concat([]byte("["), entry, []byte("]"))
		}
		if json.Unmarshal(entry, &g.words) != nil || g.words == nil {
			return nil, fmt.Errorf("args[%d] must be a string or a list of strings", i)
		} else if err := client.RefuseBypass(g.words); err != nil {
			return nil, err
		}
		for _, key := range keysIn(g.words...) {
			if !slices.Contains(placeholders, key) {
				return nil, fmt.Errorf("there is no placeholder {{%s}}; they are %s", key, strings.Join(placeholders, ", "))
			}
			prompted = prompted || key == "prompt" || key == "promptFile"
		}
	}
	if !prompted {
		return nil, errors.New(`nothing carries the prompt; put {{prompt}} or {{promptFile}} in "args", or set "stdin" to "pipe"`)
	}
	return groups, nil
}
