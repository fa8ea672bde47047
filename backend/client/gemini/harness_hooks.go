package gemini

import (
	"path"
	"slices"
	"strings"

	"belay/backend/client/portable"
	"belay/backend/managed"
)

// hooks gives each its own group. Gemini CLI runs all that match, and any one of them can block.
func (p *port) hooks() {
	type entry struct {
		Type         string `json:"type"`
		Name         string `json:"name"`
		Description  string `json:"description"`
		Command      string `json:"command"`
		Milliseconds int    `json:"timeout,omitempty"`
	}
	type group struct {
		Matcher string  `json:"matcher,omitempty"`
		Hooks   []entry `json:"hooks"`
	}
	const day = 24 * 60 * 60 // Node ends a much longer time-out at once.
	for _, original := range p.request.Harness.Hooks {
		if hook, err := (Client{}).HookDialect().Carry(p.request, original); err != nil {
			p.Note(portable.Dropped, portable.Hooks, original.Label(), "%v", err)
		} else if !p.refuses(portable.Hooks, original.Label()) {
			value := group{hook.Matcher, []entry{{"command", hookName(original), managed.Stamp, hook.Command, min(hook.Timeout, day) * 1000}}}
			p.placeSetting(portable.Hooks, managed.JSONItem, []string{"hooks", hook.Event}, value, original.Label())
		}
	}
}

// hookName is shown while a hook runs, in place of the shim's command line. It names the script, or else the program.
func hookName(hook portable.Hook) string {
	words := append(strings.Fields(hook.Command), hook.Event)
	script := max(0, slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "/") }))
	return "harness-" + strings.Trim(slug(path.Base(words[script])), "-")
}
