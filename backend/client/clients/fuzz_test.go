package clients_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/screen"
)

var fuzzNow = time.Date(2026, 6, 12, 12, 0, 0, 0, time.UTC)

// seeds gives the fixtures that match a pattern, by their paths.
func seeds(f *testing.F, pattern string) map[string][]byte {
	f.Helper()
	found := map[string][]byte{}
	paths, _ := filepath.Glob(filepath.Join(fixtures, pattern))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if found[path] = content; err != nil {
			f.Fatal(err)
		}
	}
	if len(found) == 0 {
		f.Fatalf("no fixture matches %s", pattern)
	}
	return found
}

func clientOf(path string) string { return filepath.Base(filepath.Dir(path)) }

var (
	figure = regexp.MustCompile(`":\s*"?-?[\d.]+"?([,}\n])`)
	stamp  = regexp.MustCompile(`"\d{4}-\d\d-\d\dT[^"]+"`)
)

// addWithOddFigures also adds records whose numbers and times are out of all range, which mutation seldom makes.
func addWithOddFigures(f *testing.F, name string, records []byte) {
	f.Add(name, records)
	for _, odd := range [][2]string{{`1e999`, `"9999-12-31T23:59:59-12:00"`}, {`1781265600000000`, `"2026-06-12T12:00:00+24:00"`}} {
		f.Add(name, stamp.ReplaceAll(figure.ReplaceAll(records, []byte(`":`+odd[0]+`$1`)), []byte(odd[1])))
	}
}

// storable fails for a value that would fail the progress, the event or the answer that it is put in.
func storable(t *testing.T, values ...any) {
	t.Helper()
	if _, err := json.Marshal(values); err != nil {
		t.Fatalf("%v: %.2000v", err, values)
	}
}

func FuzzErrorTexts(f *testing.F) {
	var walls []struct{ Client, Text string }
	for _, content := range seeds(f, "walls.json") {
		if err := json.Unmarshal(content, &walls); err != nil {
			f.Fatal(err)
		}
	}
	for _, wall := range walls {
		f.Add(wall.Client, wall.Text)
	}
	f.Add("claude", "You've hit your limit · resets 9999-12-31 23:00 (PST)")
	classifiers := implementers[client.ErrorClassifier]()
	f.Fuzz(func(t *testing.T, name, text string) {
		c, known := classifiers[name]
		if !known {
			return
		}
		got := c.ClassifyError(text, fuzzNow)
		storable(t, got)
		if got.Class == "" || got.Class != client.ClassWall && (!got.ResetsAt.IsZero() || got.Model != "") {
			t.Fatalf("only a wall has an end and a model: %+v", got)
		}
		if len(text) > 4000 || strings.ContainsFunc(text, func(r rune) bool { return r == '\x1b' || r == '\uFFFD' }) {
			return // An open sequence or a broken character takes in what follows it.
		}
		dressed := c.ClassifyError("\x1b[31m"+strings.ReplaceAll(text, "\n", " \r\n")+"\x1b[0m\r\n", fuzzNow)
		if dressed.Class != got.Class || !dressed.ResetsAt.Equal(got.ResetsAt) {
			t.Fatalf("colour and line ends turn %+v into %+v", got, dressed)
		}
	})
}

func FuzzPrompts(f *testing.F) {
	for _, name := range []string{"empty", "draft", "working", "*dialog"} {
		seen := map[string]bool{}
		captures := seeds(f, "screens/*/"+name+".ansi")
		for _, path := range slices.Sorted(maps.Keys(captures)) {
			if !seen[clientOf(path)] {
				f.Add(clientOf(path), captures[path], uint8(120), uint8(40))
				f.Add(clientOf(path), captures[path], uint8(2), uint8(2))
			}
			seen[clientOf(path)] = true
		}
	}
	terminals := implementers[client.Terminal]()
	f.Fuzz(func(t *testing.T, name string, output []byte, cols, rows uint8) {
		c, known := terminals[name]
		if !known {
			return
		}
		snapshot := screen.Replay(output, max(int(cols), 2), max(int(rows%64), 2))
		prompt := c.ReadScreen(snapshot)
		switch {
		case prompt.Reason == "":
			t.Fatal("there is no verdict")
		case prompt.Clear() && (prompt.Draft != "" || prompt.Working || prompt.Question != ""):
			t.Fatalf("an occupied prompt is clear: %+v", prompt)
		case prompt.Clear() && strings.TrimSpace(snapshot.Text()) == "":
			t.Fatal("a blank screen is clear")
		case strings.ContainsAny(prompt.Draft+prompt.Question, "\x1b\r"):
			t.Fatalf("the text is not inert: %+q", prompt.Draft+prompt.Question)
		}
		if failer, shows := c.(client.ScreenFailer); shows {
			failure, _ := failer.ReadFailure(snapshot, fuzzNow)
			storable(t, failure)
		}
	})
}

func FuzzHooksAndStatusLines(f *testing.F) {
	for path, content := range seeds(f, "samples/*/hooks*.jsonl") {
		for line := range bytes.Lines(content) {
			f.Add(clientOf(path), line)
		}
	}
	for path, content := range seeds(f, "samples/*/statusline.json") {
		var payloads map[string]json.RawMessage
		if err := json.Unmarshal(content, &payloads); err != nil {
			f.Fatal(err)
		}
		addWithOddFigures(f, clientOf(path), content)
		for _, payload := range payloads {
			addWithOddFigures(f, clientOf(path), payload)
		}
	}
	f.Add("pi", []byte(`{"context_percent":-1e999,"headers":{"anthropic-ratelimit-unified-5h-utilization":"1e307"}}`))
	reporters := implementers[client.Reporter]()
	f.Fuzz(func(t *testing.T, name string, payload []byte) {
		if c, known := reporters[name]; known {
			facts := append(c.ReadHook(payload), c.ReadStatusLine(payload)...)
			if storable(t, facts); slices.Contains(facts, nil) {
				t.Fatalf("a fact is nil: %v", facts)
			}
		}
	})
}

func FuzzTranscripts(f *testing.F) {
	for _, sample := range []string{"claude/transcript", "codex/rollout", "gemini/chat", "pi/session", "grok/updates"} {
		for path, content := range seeds(f, "samples/"+sample+".jsonl") {
			addWithOddFigures(f, clientOf(path), content)
			for line := range bytes.Lines(content) { // Mutation does more with a short input.
				f.Add(clientOf(path), line)
			}
		}
	}
	for path, content := range seeds(f, "samples/agy/cli.txt") {
		f.Add(clientOf(path), content)
	}
	for name, store := range smallStores() {
		for _, content := range store.files {
			f.Add(name, []byte(withIDs(content)))
		}
	}
	all := implementers[client.Client]()
	f.Fuzz(func(t *testing.T, name string, transcript []byte) {
		var records [][]byte
		for line := range bytes.Lines(transcript) {
			records = append(records, bytes.TrimSpace(line))
		}
		checkRecords(t, all[name], records)
	})
}

// checkRecords reads records in each way that a client can, and holds it to its interfaces' promises.
func checkRecords(t *testing.T, c client.Client, records [][]byte) {
	if reader, can := c.(client.TranscriptReader); can {
		for _, record := range records {
			at, facts := reader.ReadRecord(record, time.UTC)
			storable(t, at, facts)
		}
	}
	if skimmer, can := c.(client.Skimmer); can {
		checkSkim(t, skimmer, records)
	}
	if narrator, can := c.(client.Narrator); can {
		checkEntries(t, narrator, records)
	}
	if counter, can := c.(client.Counter); can {
		checkTally(t, counter, records)
	}
	if digester, can := c.(client.Digester); can {
		path := filepath.Join(t.TempDir(), "transcript.jsonl")
		if err := os.WriteFile(path, append(bytes.Join(records, []byte("\n")), '\n'), 0o600); err != nil {
			t.Fatal(err)
		}
		if digest, _ := digester.Digest(client.Login{}, client.ConversationSeen{Transcript: path}); len(digest.Recent) > client.RecentTurns {
			t.Fatalf("a digest has %d turns", len(digest.Recent))
		}
	}
}

// checkSkim wipes each record after its call, as the next read from disk would.
func checkSkim(t *testing.T, c client.Skimmer, records [][]byte) {
	var kept, wiped client.Summary
	for _, record := range records {
		buffer := bytes.Clone(record)
		want, got := c.Skim(&kept, record), c.Skim(&wiped, buffer)
		if clear(buffer); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(wiped, kept) {
			t.Fatalf("a part of %.300s was kept", record)
		}
		storable(t, kept)
	}
}

func checkEntries(t *testing.T, c client.Narrator, records [][]byte) {
	read := c.Entries()
	for _, record := range records {
		if !bytes.HasPrefix(record, []byte("{")) || !json.Valid(record) {
			continue
		}
		entry := read(record)
		storable(t, entry.At)
		if alone := c.Entries()(record); entry.Blocks != nil && !slices.Equal(alone.Blocks, entry.Blocks) {
			t.Fatalf("%.300s gives %+v in order, and %+v alone", record, entry.Blocks, alone.Blocks)
		}
		for _, held := range entry.Holds {
			if held[0] <= 0 || held[0] > held[1] || held[1] > len(record) {
				t.Fatalf("%.300s does not hold %v", record, held)
			}
		}
	}
}

// checkTally stores and restores a tally after each record, which must change no count.
func checkTally(t *testing.T, c client.Counter, records [][]byte) {
	whole, resumed := c.Tally(client.Summary{}), c.Tally(client.Summary{})
	for _, record := range records {
		buffer := bytes.Clone(record)
		want, got := whole.Read(record), resumed.Read(buffer)
		clear(buffer)
		if !slices.EqualFunc(got, want, func(a, b client.Call) bool { return a.Tokens == b.Tokens && a.At.Equal(b.At) }) {
			t.Fatalf("%.300s counts as %+v, and as %+v after a restart", record, want, got)
		}
		state, err := json.Marshal(resumed)
		if resumed = c.Tally(client.Summary{}); err != nil || json.Unmarshal(state, resumed) != nil {
			t.Fatalf("the tally cannot be stored as %s: %v", state, err)
		}
	}
}

func FuzzHeadlessOutput(f *testing.F) {
	for path, content := range seeds(f, "samples/*/headless-*.jsonl") {
		addWithOddFigures(f, clientOf(path), content)
	}
	headless := implementers[client.Headless]()
	f.Fuzz(func(t *testing.T, name string, output []byte) {
		c, known := headless[name]
		if !known {
			return
		}
		var result client.Result
		for line := range bytes.Lines(output) {
			c.ReadOutput(&result, bytes.TrimSuffix(line, []byte("\n")), fuzzNow, time.UTC)
			storable(t, result)
		}
		c.Conclude(&result, jobRequest(t), 1, "", fuzzNow)
		if storable(t, result); result.Cost < 0 {
			t.Fatalf("it cost %v", result.Cost)
		} else if !result.Budget && (result.Finished || result.Failure == nil) {
			t.Fatalf("a run that exited with 1 has no failure: %+v", result)
		}
	})
}
