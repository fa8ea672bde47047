// Package vet decides what of a harness may travel. It reads no file, and changes nothing that it is given.
package vet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"belay/backend/client/portable"
	"belay/backend/plain"
)

// Clean takes out secrets and items with unsafe names, and adds a note for each. The capture's own notes are cleaned too.
// It fails if a credential is still there afterwards; then nothing of the capture may be kept.
func Clean(capture portable.Capture) (portable.Capture, error) {
	var found []string
	search(capture.Harness, secrets{}, func(_ string, values []string) { found = append(found, values...) })
	c := cleaner{known: newSecrets(found), admitted: map[string]bool{}}
	for _, note := range capture.Notes {
		c.note(note.Kind, note.Component, note.Item, note.Reason)
	}
	harness := capture.Harness
	c.redact(portable.Rules, "", &harness.Rules)
	c.redact(portable.Identity, "", &harness.Identity)
	harness.Hooks = c.hooks(harness.Hooks)
	harness.Skills = keep(harness.Skills, c.skill)
	harness.Subagents = keep(harness.Subagents, c.subagent)
	harness.Commands = keep(harness.Commands, c.command)
	harness.Servers = c.servers(harness.Servers)
	harness.Permissions = keep(harness.Permissions, c.permission)
	if err := scan(harness, c.known); err != nil {
		return portable.Capture{}, err
	}
	return portable.Capture{Harness: harness, Notes: c.notes}, nil
}

// keep copies the items that pass, as pass has left them.
func keep[T any](items []T, pass func(*T) bool) (kept []T) {
	for _, item := range items {
		if pass(&item) {
			kept = append(kept, item)
		}
	}
	return kept
}

type cleaner struct {
	known    secrets
	admitted map[string]bool
	notes    []portable.Note
}

func (c *cleaner) note(kind portable.NoteKind, component portable.Component, item, reason string) {
	item, reason = plain.Line(c.known.redact(item), 200), plain.Line(c.known.redact(reason), 1000)
	c.notes = append(c.notes, portable.Note{Kind: kind, Component: component, Item: item, Reason: reason})
}

func (c *cleaner) holds(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return c.known.in(text) || len(inProse(text)) > 0 })
}

func (c *cleaner) redact(component portable.Component, item string, texts ...*string) {
	changed := false
	for _, text := range texts {
		clean := c.known.redact(*text)
		*text, changed = clean, changed || clean != *text
	}
	if changed {
		c.note(portable.Remark, component, item, "a credential in its text is replaced by "+Redacted)
	}
}

// hooks names one that stays behind by its place among those of its event, since its command cannot be shown.
func (c *cleaner) hooks(hooks []portable.Hook) []portable.Hook {
	count := map[string]int{}
	return keep(hooks, func(hook *portable.Hook) bool {
		count[hook.Event]++
		if len(inCommand(hook.Command)) == 0 && !c.holds(hook.Event, hook.Matcher, hook.Command) {
			return true
		}
		item := fmt.Sprintf("%s, number %d", hook.Event, count[hook.Event])
		c.note(portable.Dropped, portable.Hooks, item, "its command line holds a credential; have the script read it from the environment")
		return false
	})
}

func (c *cleaner) skill(skill *portable.Skill) bool {
	if !c.admit(portable.Skills, skill.Name) {
		return false
	} else if c.holds(skill.Dir) {
		c.note(portable.Dropped, portable.Skills, skill.Name, "its path holds a credential")
		return false
	}
	return true
}

func (c *cleaner) subagent(agent *portable.Subagent) bool {
	if !c.admit(portable.Subagents, agent.Name) {
		return false
	} else if c.holds(agent.Model, agent.Effort) || c.holds(agent.Tools...) {
		c.note(portable.Dropped, portable.Subagents, agent.Name, "its model or tools hold a credential")
		return false
	}
	c.redact(portable.Subagents, agent.Name, &agent.Description, &agent.Prompt)
	return true
}

func (c *cleaner) command(command *portable.Command) bool {
	if !c.admit(portable.Commands, command.Name) {
		return false
	}
	c.redact(portable.Commands, command.Name, &command.Description, &command.ArgumentHint, &command.Prompt)
	return true
}

func (c *cleaner) servers(servers []portable.Server) []portable.Server {
	servers = keep(servers, func(server *portable.Server) bool {
		if !c.admit(portable.Servers, server.Name) {
			return false
		}
		texts := slices.Concat([]string{server.Command, server.Dir, server.URL}, server.Args,
			slices.Collect(maps.Keys(server.Env)), slices.Collect(maps.Keys(server.Headers)))
		if len(inLaunch(*server)) == 0 && !c.holds(texts...) {
			return true
		}
		c.note(portable.Dropped, portable.Servers, server.Name, "its command, arguments or URL hold a credential; move that to its env or headers")
		return false
	})
	names := c.newVariables(servers)
	for i, server := range servers {
		servers[i].Env, servers[i].Headers = c.refer(names, server.Name, server.Env, false), c.refer(names, server.Name, server.Headers, true)
	}
	return servers
}

func (c *cleaner) permission(permission *portable.Permission) bool {
	if len(inRule(permission.Rule)) == 0 && !c.holds(permission.Rule) {
		return true
	}
	kind := portable.Loosened
	if permission.Decision == "allow" {
		kind = portable.Dropped
	}
	tool, _, _ := strings.Cut(permission.Rule, "(")
	c.note(kind, portable.Permissions, permission.Decision+" "+tool+"("+Redacted+")", "the rule holds a credential; remove it at the source")
	return false
}
