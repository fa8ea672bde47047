//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/frame"
)

// judges wants an error that says something, or none for "".
func judges(t *testing.T, err error, saying string) {
	t.Helper()
	if (err == nil) != (saying == "") || err != nil && !strings.Contains(err.Error(), saying) {
		t.Errorf("the verdict is %v, want %q", err, saying)
	}
}

func typed(texts ...string) (prompts []prompt) {
	for _, text := range texts {
		prompts = append(prompts, prompt{text: text})
	}
	return prompts
}

func TestANoteIsHeardWithTheResultOfATool(t *testing.T) {
	h := newHeard()
	h.record("ash", promptsOf(gjson.Parse(`{"input": [{"type": "function_call_output",
		"output": "(no output)\n[Belay message 4 from the owner to ash]\nnote-7: Look again."}]}`)))
	judges(t, checkMail([]string{"note-7"}, h), "")
	if len(h.openings) > 0 {
		t.Errorf("a tool's result was taken for the opening of a leg")
	}
}

func TestANoteIsHeardOnceHoweverOftenItsConversationIsSent(t *testing.T) {
	one, two := frame.Wrap(1, "owner", "ash", "note-1: Look."), frame.Wrap(2, "owner", "ash", "note-12: Look.")
	for saying, requests := range map[string][][]string{
		"":                     {{one}, {one}, {one, "It said: note-1", two}},
		"never heard note-1":   {{two}},
		"heard note-1 2 times": {{one, two, one}},
		"heard note-12 2":      {{one, two}, {"A new conversation", two}},
	} {
		h := newHeard()
		for _, prompts := range requests {
			h.record("ash", typed(prompts...))
		}
		judges(t, checkMail([]string{"note-1", "note-12"}, h), saying)
	}
}

// logOf makes one agent's events from words such as "leg.started=2" and "attention.raised=lost".
func logOf(words string) (events []wire.Event) {
	for i, word := range strings.Fields(words) {
		kind, value, _ := strings.Cut(word, "=")
		events = append(events, wire.Event{ID: int64(i), Type: kind, Agent: new("ash"), Actor: "owner", Data: map[string]any{"leg": value, "kind": value}})
	}
	return events
}

func TestEachHandoffNeedsACauseOfItsOwn(t *testing.T) {
	const first, move = "leg.started=1 ", " handoff.ending handoff.starting "
	h := newHeard()
	h.record("ash", typed("Take over."))
	judges(t, checkHandoffs(logOf(first+"leg.walled"+move+move), h, []string{"ash"}), "")
	judges(t, checkHandoffs(logOf(first+"leg.walled"+move+move), h, []string{"elm"}), "has no cause")
	judges(t, checkHandoffs(logOf(first+move+move), h, []string{"ash"}), "has no cause")
	judges(t, checkHandoffs(logOf(first+move+"leg.started=2 leg.started=2"), h, []string{"ash"}), "started again")
	h.record("ash", typed("Take over.", "Take over."))
	judges(t, checkHandoffs(logOf(first+move), h, []string{"ash"}), "take over 2 times")
}

func TestEachFailureNeedsAnItem(t *testing.T) {
	for words, saying := range map[string]string{
		"attention.raised=lost agent.lost":                         "",
		"leg.error attention.raised=error attention.cleared=error": "",
		"attention.raised=error agent.lost":                        "untold",
		"attention.raised=error attention.cleared=error leg.error": "untold",
		"mail.unconfirmed":                                         "untold",
	} {
		judges(t, checkTold(logOf(words)), saying)
	}
}

func TestAGapInTheStreamALostFileAndADamagedDatabaseAreFound(t *testing.T) {
	events := logOf("a b c")
	judges(t, checkStream(events), "")
	judges(t, checkStream([]wire.Event{events[0], events[2]}), "from 0 to 2")
	dir := t.TempDir()
	judges(t, os.WriteFile(filepath.Join(dir, "belay.db"), []byte(contentOf("belay.db")), 0o600), "")
	judges(t, checkFiles(dir, []string{"belay.db"}), "")
	judges(t, checkFiles(dir, []string{"gone"}), "work lost")
	judges(t, checkDatabases(t.Context(), dir), "belay.db fails its integrity check")
}

func TestAProcessThatOutlivesItsLegIsFound(t *testing.T) {
	in := func(pid int, leg string) process {
		return process{pid: pid, env: environ.Env{environ.AgentVar + "=ash", environ.LegVar + "=" + leg}}
	}
	both := []process{in(5, "1"), in(6, "2"), in(7, "2")}
	judges(t, checkOneLegEach(both, func() []process { return both }), "two legs")
	judges(t, checkOneLegEach(both, func() []process { return both[1:] }), "")
	judges(t, checkNoOrphans(both), "orphan: 5")
}

func TestGrowthIsFound(t *testing.T) {
	for saying, goroutines := range map[string]func(i int) int{
		"":            func(i int) int { return 60 + i%7*10 },
		"crept":       func(i int) int { return 60 + i/4 },
		"reached 900": func(int) int { return 900 },
	} {
		var samples []sample
		for i := range samplesForCreep {
			samples = append(samples, sample{values: map[string]int{"goroutines": goroutines(i)}})
		}
		judges(t, checkGrowth(samples, false), saying)
	}
}
