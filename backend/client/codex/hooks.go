package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/fault"
	"belay/backend/foreign"
)

type table = map[string]any

// hookEvent has the names of an event in settings and in trust records, and its default time-out in seconds.
type hookEvent struct {
	name, key string
	timeout   int
}

func eventNamed(name string) hookEvent {
	var key strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			key.WriteByte('_')
		}
		key.WriteRune(unicode.ToLower(r))
	}
	if name == "SessionEnd" || name == "Interrupt" {
		return hookEvent{name, key.String(), 1}
	}
	return hookEvent{name, key.String(), 600}
}

func (e hookEvent) takesMatcher() bool {
	return e.name != "UserPromptSubmit" && e.name != "Stop" && e.name != "Interrupt"
}

// handlers are Belay's hooks for an event. SessionStart also follows a compaction, and a limit of 0 keeps Codex from
// cutting the rule lines to 2,500 tokens.
func (e hookEvent) handlers(request client.LaunchRequest) []table {
	handlers := []table{{"type": "command", "command": argv.ShellCommand(request.Belay, "hook")}}
	if e.name == "SessionStart" && request.Rules != "" {
		command := argv.ShellCommand(request.Belay, "hook --memory codex")
		handlers = append(handlers, table{"type": "command", "command": command, "additionalContextLimit": 0})
	}
	return handlers
}

// overrides applies the user's -c flags as Codex does: a value that is not TOML is a string.
func overrides(line argv.Line) table {
	root := table{}
	for _, override := range line.Values("-c", "--config") {
		path, text, _ := strings.Cut(override, "=")
		var parsed struct{ Value any }
		if foreign.DecodeTOML([]byte("Value="+text), &parsed) != nil {
			parsed.Value = strings.Trim(text, `"' `)
		}
		keys := strings.Split(strings.TrimSpace(path), ".")
		parent := root
		for _, key := range keys[:len(keys)-1] {
			parent = child(parent, key)
		}
		parent[keys[len(keys)-1]] = parsed.Value
	}
	return root
}

func child(parent table, key string) table {
	inner, ok := parent[key].(table)
	if !ok {
		inner = table{}
		parent[key] = inner
	}
	return inner
}

// withHooks is a -c value that holds the user's own -c hooks, which it would replace, and then Belay's. It also marks
// Belay's as trusted for this launch, or Codex would ask and save the answer in the user's config.toml.
func withHooks(own any, request client.LaunchRequest) (string, error) {
	root := table{"hooks": own}
	hooks := child(root, "hooks")
	source := "/<session-flags>/config.toml"
	if runtime.GOOS == "windows" {
		source = `C:\<session-flags>\config.toml`
	}
	for name := range strings.FieldsSeq(`SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse Stop Interrupt`) {
		event := eventNamed(name)
		groups, isList := hooks[event.name].([]any)
		if !isList && hooks[event.name] != nil {
			return "", fault.New(fault.Usage, "-c hooks.%s must be a TOML array", event.name)
		}
		handlers := event.handlers(request)
		for i, handler := range handlers {
			hash, err := event.hash(nil, handler)
			if err != nil {
				return "", err
			}
			child(hooks, "state")[fmt.Sprintf("%s:%s:%d:%d", source, event.key, len(groups), i)] = table{"trusted_hash": hash}
		}
		hooks[event.name] = append(groups, table{"hooks": handlers})
	}
	var value strings.Builder
	if err := toml.NewEncoder(&value).SetTablesInline(true).Encode(root); err != nil {
		return "", err
	}
	return strings.Replace(strings.TrimSpace(value.String()), " = ", "=", 1), nil
}

// hash is Codex's fingerprint of a hook: compact JSON with sorted keys and the defaults filled in.
func (e hookEvent) hash(matcher *string, handler table) (string, error) {
	filled := table{"async": false, "timeout": e.timeout}
	maps.Copy(filled, handler)
	identity := table{"event_name": e.key, "hooks": []table{filled}}
	if matcher != nil && e.takesMatcher() {
		identity["matcher"] = *matcher
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(identity)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(text.String())))), err
}
