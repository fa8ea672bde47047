package vet

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"belay/backend/client/portable"
)

// Policy is what the owner chooses not to carry. Its zero value excludes nothing.
type Policy struct {
	sections        []string
	hooks           []hookExclusion
	skills, servers map[string]string
	ladders         map[string]map[string][]string
}

type hookExclusion struct{ match, reason string }

// covers takes the match for a part of the command, or else for a regular expression.
func (e hookExclusion) covers(hook portable.Hook) bool {
	matched, _ := regexp.MatchString(e.match, hook.Command)
	return matched || strings.Contains(hook.Command, e.match)
}

// Ladder is the owner's model and effort for each tier on a client.
func (p Policy) Ladder(client string) map[string][]string { return maps.Clone(p.ladders[client]) }

// Apply takes out what the owner excludes, with an Excluded note for each item. It comes after Clean.
func (p Policy) Apply(harness portable.Harness) (portable.Harness, []portable.Note) {
	var notes []portable.Note
	exclude := func(component portable.Component, item, reason string) {
		notes = append(notes, excluded(component, item, reason))
	}
	harness.Rules = dropSections(harness.Rules, p.sections, func(title string) { exclude(portable.Rules, title, "") })
	harness.Hooks = keep(harness.Hooks, func(hook *portable.Hook) bool {
		at := slices.IndexFunc(p.hooks, func(each hookExclusion) bool { return each.covers(*hook) })
		if at >= 0 {
			exclude(portable.Hooks, hook.Label(), p.hooks[at].reason)
		}
		return at < 0
	})
	passes := func(component portable.Component, name string) bool {
		reason, found := p.excludes(component, name)
		if found {
			exclude(component, name, reason)
		}
		return !found
	}
	harness.Skills = keep(harness.Skills, func(skill *portable.Skill) bool { return passes(portable.Skills, skill.Name) })
	harness.Servers = keep(harness.Servers, func(server *portable.Server) bool { return passes(portable.Servers, server.Name) })
	return harness, notes
}

// Excuse returns a capture's notes with the owner's reason for each excluded item that could not have travelled anyway,
// and with no advice about the other excluded items.
func (p Policy) Excuse(notes []portable.Note) []portable.Note {
	return keep(notes, func(note *portable.Note) bool {
		reason, found := p.excludes(note.Component, note.Item)
		if found && note.Kind == portable.Dropped {
			*note = excluded(note.Component, note.Item, reason)
		}
		return !found || note.Kind != portable.Remark
	})
}

func (p Policy) excludes(component portable.Component, name string) (reason string, found bool) {
	byName := map[portable.Component]map[string]string{portable.Skills: p.skills, portable.Servers: p.servers}
	reason, found = byName[component][comparableName(name)]
	return reason, found
}

func excluded(component portable.Component, item, reason string) portable.Note {
	reason = cmp.Or(secrets{}.redact(reason), fmt.Sprintf("policy.json names it under %q", component))
	return portable.Note{Kind: portable.Excluded, Component: component, Item: item, Reason: reason}
}

// dropSections takes out each named heading, up to the next of its own level or above.
func dropSections(text string, titles []string, dropped func(title string)) string {
	if len(titles) == 0 {
		return text
	}
	var kept strings.Builder
	var fence portable.Fence
	droppedLevel := 0
	for line := range strings.Lines(text) {
		level := len(line) - len(strings.TrimLeft(line, "#"))
		isHeading := !fence.InCode(line) && level > 0 && strings.IndexAny(line, " \t") == level
		if isHeading && (droppedLevel == 0 || level <= droppedLevel) {
			droppedLevel = 0
			if slices.ContainsFunc(titles, func(title string) bool { return comparableName(heading(title)) == comparableName(heading(line)) }) {
				droppedLevel = level
				dropped(heading(line))
			}
		}
		if droppedLevel == 0 {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

func heading(line string) string {
	return strings.Join(strings.Fields(strings.Trim(line, "# \t\n")), " ")
}

// comparableName is the same for any letter case, and for either way of encoding an accent.
func comparableName(name string) string { return norm.NFC.String(strings.ToLower(name)) }
