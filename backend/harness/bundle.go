package harness

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"belay/backend/client/portable"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/harness/vet"
)

// bundle is a vetted capture, as it is saved.
type bundle struct {
	// Fingerprint is a hash of the harness and the notes.
	Fingerprint string           `json:"fingerprint"`
	CapturedAt  time.Time        `json:"captured_at"`
	Harness     portable.Harness `json:"harness"`
	Notes       []portable.Note  `json:"notes"`

	env  environ.Env
	home string
	seen stamps
	raw  string // a hash of the capture before it was vetted
}

func (b *bundle) contentHash() string {
	return hash(portable.Capture{Harness: b.Harness, Notes: b.Notes})
}

func hash(value any) string {
	text, _ := json.Marshal(value) // Only plain data is hashed.
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

func (s *Service) bundlePath() string { return s.file("bundle", "harness.json") }

// capture returns the source's bundle. A hand-off reuses the last one while the metadata of its files holds.
// With an error it may return a bundle that only says which files were seen.
func (s *Service) capture(ctx context.Context, p pass) (*bundle, error) {
	if p.Source == "" {
		return nil, fault.New(fault.Failed, "no client has a harness to capture; give one some global rules, then name it with `belay harness source CLIENT`")
	} else if last := s.latest; p.trustsMetadata && last != nil && last.Harness.Source == p.Source && slices.Equal(last.env, p.place.Env) && last.seen.hold() {
		return last, nil
	}
	from, err := s.sourceNamed(p.Source)
	if err != nil {
		return nil, err
	}
	b := &bundle{env: p.place.Env, seen: stamps{}}
	b.seen.note(s.bundlePath())
	saved := s.saved(p.Source)
	if err := s.fill(b, from, saved); err != nil {
		return b, err
	}
	if saved != nil && saved.Fingerprint == b.Fingerprint {
		b.CapturedAt = saved.CapturedAt
	} else if p.records {
		err = s.save(ctx, b)
	}
	if p.records && err == nil {
		s.latest = b
	}
	return b, err
}

func (s *Service) fill(b *bundle, from source, saved *bundle) error {
	capture, err := s.read(from, b.env, b.seen)
	if b.home = capture.Home; err != nil {
		return err
	} else if saved != nil {
		capture.Harness = keepUnreadable(capture, saved.Harness)
	}
	if isEmpty(capture.Harness) { // More likely a wrong home than a wish to empty every destination.
		why := "it has no global rules, hooks, skills or the like"
		if i := slices.IndexFunc(capture.Notes, func(n portable.Note) bool { return n.Kind == portable.Failed }); i >= 0 {
			why = scrub(capture.Notes[i].Reason)
		}
		return fault.New(fault.Failed, "there is nothing to capture from %s: %s; set it up, or name another with `belay harness source CLIENT`", from.Title(), why)
	}
	if err := checkCounts(capture.Harness); err != nil {
		return fault.New(fault.Failed, "the harness of %s was not captured: %w", from.Title(), err)
	}
	// A running client keeps rewriting files in which the harness is a small part, and vetting is the costly step.
	if b.raw = hash(capture); s.latest != nil && s.latest.raw == b.raw {
		capture = portable.Capture{Harness: s.latest.Harness, Notes: s.latest.Notes}
	} else if capture, err = vet.Clean(capture); err != nil {
		return fault.New(fault.Failed, "the harness of %s was not captured: %w", from.Title(), err)
	}
	b.Harness, b.Notes, b.CapturedAt = capture.Harness, capture.Notes, time.Now().UTC().Truncate(time.Millisecond)
	b.Fingerprint = b.contentHash()
	return nil
}

// Porting compares each of these with the others of its kind.
const (
	maxHooks       = 1000
	maxServers     = 1000
	maxPermissions = 10_000
)

func checkCounts(h portable.Harness) error {
	for _, kind := range []struct {
		name        string
		count, most int
	}{{"hooks", len(h.Hooks), maxHooks}, {"MCP servers", len(h.Servers), maxServers}, {"permission rules", len(h.Permissions), maxPermissions}} {
		if kind.count > kind.most {
			return fmt.Errorf("it has %d %s, and the limit is %d; remove some", kind.count, kind.name, kind.most)
		}
	}
	return nil
}

// keepUnreadable adds what a component had before a file of it became unreadable, so that a typo takes back no deny.
func keepUnreadable(capture portable.Capture, before portable.Harness) portable.Harness {
	h := capture.Harness
	for _, note := range capture.Notes {
		if note.Kind != portable.Failed {
			continue
		}
		switch note.Component {
		case portable.Rules:
			h.Rules = before.Rules
		case portable.Identity:
			h.Identity = before.Identity
		case portable.Hooks:
			h.Hooks = union(h.Hooks, before.Hooks, func(hook portable.Hook) any { return hook })
		case portable.Skills:
			h.Skills = union(h.Skills, before.Skills, func(skill portable.Skill) any { return skill.Name })
		case portable.Subagents:
			h.Subagents = union(h.Subagents, before.Subagents, func(agent portable.Subagent) any { return agent.Name })
		case portable.Commands:
			h.Commands = union(h.Commands, before.Commands, func(command portable.Command) any { return command.Name })
		case portable.Servers:
			h.Servers = union(h.Servers, before.Servers, func(server portable.Server) any { return server.Name })
		case portable.Permissions:
			h.Permissions = union(h.Permissions, before.Permissions, func(rule portable.Permission) any { return rule })
		}
	}
	return h
}

func union[T any](now, before []T, key func(T) any) []T {
	has := map[any]bool{}
	for _, each := range now {
		has[key(each)] = true
	}
	return append(now, slices.DeleteFunc(slices.Clone(before), func(each T) bool { return has[key(each)] })...)
}

// saved returns the bundle on disk, or nil if it is missing, corrupt or another source's.
func (s *Service) saved(source string) *bundle {
	var b bundle
	text, _ := os.ReadFile(s.bundlePath())
	if json.Unmarshal(text, &b) != nil || b.Harness.Source != source || b.Fingerprint != b.contentHash() {
		return nil
	}
	return &b
}

func (s *Service) save(ctx context.Context, b *bundle) error {
	text, err := json.MarshalIndent(b, "", "  ")
	if err == nil {
		err = files.Replace(s.bundlePath(), append(text, '\n'))
	}
	if err != nil {
		return fmt.Errorf("save the harness's bundle: %w", err)
	}
	return s.logins.Events.Record(ctx, event.Entry{
		Type: "harness.captured", Text: "Captured the harness of " + b.Harness.Source,
		Data: event.Data{"source": b.Harness.Source, "fingerprint": b.Fingerprint, "warnings": wireNotes(b.Notes)},
	})
}
