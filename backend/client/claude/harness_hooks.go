package claude

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
)

func (c *capture) hooks(settings gjson.Result) (hooks []portable.Hook) {
	events := settings.Get("hooks")
	switch {
	case events.Type == gjson.Null:
		return nil
	case !events.IsObject():
		c.misshapen(portable.Hooks, "hooks", "an object")
		return nil
	case settings.Get("disableAllHooks").Bool():
		c.Note(portable.Remark, portable.Hooks, "", "disableAllHooks is set in Claude Code, so no hook is carried")
		return nil
	}
	for event, groups := range events.ForEach {
		if !groups.IsArray() || slices.ContainsFunc(groups.Array(), func(group gjson.Result) bool { return !group.Get("hooks").IsArray() }) {
			c.misshapen(portable.Hooks, "hooks."+event.Str, `a list of groups, each with a list of "hooks"`)
			return nil
		}
		for _, group := range groups.Array() {
			for _, entry := range group.Get("hooks").Array() {
				hook, obstacle := neutralHook(event.Str, group.Get("matcher").Str, entry)
				if obstacle != "" {
					c.Note(portable.Dropped, portable.Hooks, strings.TrimSpace(hook.Event+" "+hook.Matcher), "%s", obstacle)
				} else if !porting.RunsBelay(hook.Command) && !slices.Contains(hooks, hook) {
					hooks = append(hooks, hook)
				}
			}
		}
	}
	return hooks
}

func neutralHook(event, matcher string, entry gjson.Result) (hook portable.Hook, obstacle string) {
	hook = portable.Hook{
		Event: event, Command: strings.TrimSpace(entry.Get("command").Str),
		Timeout: int(math.Ceil(max(entry.Get("timeout").Float(), 0))), Async: entry.Get("async").Bool() || entry.Get("asyncRewake").Bool(),
	}
	if matcher != "*" {
		hook.Matcher = matcher
	}
	switch kind := entry.Get("type").Str; {
	case kind != "command" && kind != "":
		return hook, "only Claude Code runs a hook of the type " + kind
	case hook.Command == "":
		return hook, "it has no command"
	case entry.Get("if").Str != "":
		return hook, `no other client has the "if" condition, and without it the hook would run for more calls`
	case entry.Get("shell").Str == "powershell":
		return hook, "only Claude Code runs a hook in PowerShell"
	}
	if args := entry.Get("args"); args.IsArray() { // It runs with no shell.
		hook.Command = shellWord(hook.Command)
		for _, arg := range args.Array() {
			hook.Command += " " + shellWord(arg.String())
		}
	}
	return hook, ""
}

// shellWord quotes all but the one variable that Claude Code fills in.
func shellWord(word string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "${CLAUDE_PROJECT_DIR}", `'"${CLAUDE_PROJECT_DIR}"'`).Replace(word) + "'"
}

func (p *port) hooks() {
	type entry struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout,omitempty"`
		Async   bool   `json:"async,omitempty"`
	}
	type group struct {
		Matcher string  `json:"matcher,omitempty"`
		Hooks   []entry `json:"hooks"`
	}
	settings, _ := readObject(p.request.Disk, p.path("settings.json")) // A malformed file is reported when it is written to.
	for _, original := range p.request.Harness.Hooks {
		switch hook, err := (Client{}).HookDialect().Carry(p.request, original); {
		case err != nil:
			p.Note(portable.Dropped, portable.Hooks, original.Label(), "%v", err)
		case settings.Get("disableAllHooks").Bool():
			p.Note(portable.Dropped, portable.Hooks, original.Label(), "disableAllHooks is set in %s", p.path("settings.json"))
		default:
			value := group{hook.Matcher, []entry{{"command", hook.Command, hook.Timeout, hook.Async}}}
			p.placeSetting(portable.Hooks, original.Label(), value, "hooks", hook.Event)
		}
	}
}
