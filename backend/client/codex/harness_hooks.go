package codex

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client/portable"
	"belay/backend/managed"
)

// maxEndTimeout is the most seconds that Codex gives a SessionEnd hook.
const maxEndTimeout = 3

// hookGroup is one entry in the list of an event.
type hookGroup struct {
	Matcher *string `json:"matcher,omitempty" toml:"matcher,omitempty"`
	Hooks   []table `json:"hooks" toml:"hooks"`
}

func (g hookGroup) json() string {
	text, _ := json.Marshal(g) // It was decoded, or is made of strings and numbers.
	return string(text)
}

func (g hookGroup) in(groups []hookGroup) bool {
	return slices.ContainsFunc(groups, func(each hookGroup) bool { return each.json() == g.json() })
}

// regionName follows from the content, so that a changed region is a new one, which goes to the end of the file.
func regionName(kind, content string) string {
	sum := sha256.Sum256([]byte(content))
	return fmt.Sprintf("%s-%x", kind, sum[:4])
}

// hookFile is one of the two files in which a home has hooks.
type hookFile struct {
	name, text string
	groups     map[string][]hookGroup
}

const hooksJSON = "hooks.json"

// readHookFiles returns config.toml and then hooks.json.
func readHookFiles(disk portable.Disk, home string) (found [2]hookFile, err error) {
	for i, name := range []string{"config.toml", hooksJSON} {
		path := filepath.Join(home, name)
		found[i].name = name
		if found[i].text, err = readIfThere(disk, path); err == nil {
			err = found[i].decode(path)
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

func (f *hookFile) decode(path string) error {
	var root struct{ Hooks table }
	if f.name != hooksJSON {
		if err := decodeTOML(path, f.text, &root); err != nil {
			return err
		}
	} else if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(f.text), "{}")), &root); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	delete(root.Hooks, "state")
	text, err := json.Marshal(root.Hooks)
	if err != nil || json.Unmarshal(text, &f.groups) != nil {
		return fmt.Errorf("%s: each event under hooks must be a list of groups", path)
	}
	return nil
}

func (f *hookFile) hasHooks() bool {
	for _, groups := range f.groups {
		if len(groups) > 0 {
			return true
		}
	}
	return false
}

// hooks go to the file that has the user's own, since Codex warns if both have some.
func (p *porter) hooks() {
	own, err := readHookFiles(p.Disk, p.home)
	if err != nil {
		p.Note(portable.Failed, portable.Hooks, "", "%v", err)
		return
	}
	if len(p.Harness.Hooks) > 0 && (p.config.Features["hooks"] == false || p.config.Features["codex_hooks"] == false) {
		p.Note(portable.Dropped, portable.Hooks, "", "hooks are turned off under [features] in %s", p.config.path)
		return
	}
	inJSON := own[1].hasHooks() && !own[0].hasHooks()
	wanted := [2]map[string][]hookGroup{{}, {}}
	for _, hook := range p.Harness.Hooks {
		item := hook.Label()
		carried, err := Client{}.HookDialect().Carry(p.PortRequest, hook)
		if err != nil {
			p.Note(portable.Dropped, portable.Hooks, item, "%v", err)
			continue
		}
		event, group := carried.Event, groupOf(carried)
		if event == "SessionEnd" && hook.Timeout > maxEndTimeout {
			p.Note(portable.Remark, portable.Hooks, item, "Codex gives it only %d seconds", maxEndTimeout)
		}
		if group.in(wanted[0][event]) || group.in(wanted[1][event]) {
			continue
		}
		tables := "[[hooks." + event + "]]\n" + inlineTOML(group)
		if !inJSON && p.placeTables(portable.Hooks, regionName("hook", group.json()), tables, item) == nil {
			wanted[0][event] = append(wanted[0][event], group)
			continue
		}
		if !inJSON {
			p.Note(portable.Remark, portable.Hooks, item, "config.toml has its hooks inline, so this goes to hooks.json, and Codex warns that both have some")
		}
		wanted[1][event] = append(wanted[1][event], group)
		p.Place(portable.Hooks, managed.Piece{
			Kind: managed.JSONItem, Path: filepath.Join(p.home, hooksJSON), Key: []string{"hooks", event}, Content: group.json(),
		}, item)
	}
	if err := p.trustHooks(own, wanted); err != nil {
		p.Note(portable.Failed, portable.Hooks, "", "%v", err)
	}
}

// groupOf leaves out what Codex would ignore or warn of.
func groupOf(hook portable.Hook) hookGroup {
	handler := table{"type": "command", "command": hook.Command}
	if hook.Event == "SessionEnd" {
		hook.Timeout, hook.Async = min(cmp.Or(hook.Timeout, maxEndTimeout), maxEndTimeout), false
	}
	if hook.Timeout > 0 {
		handler["timeout"] = hook.Timeout
	}
	if hook.Async {
		handler["async"] = true
	}
	group := hookGroup{Hooks: []table{handler}}
	if hook.Matcher != "" && eventNamed(hook.Event).takesMatcher() {
		group.Matcher = &hook.Matcher
	}
	return group
}
