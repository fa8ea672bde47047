package journal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fill(t *testing.T, dir string, limit int, kinds ...Kind) *Writer {
	t.Helper()
	w, err := Open(dir, limit)
	must(t, err)
	for _, kind := range kinds {
		must(t, w.Append(Entry{Kind: kind}))
	}
	return w
}

func expect(t *testing.T, dir string, after int64, want string) {
	t.Helper()
	entries, err := Read(dir, after)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, fmt.Sprint(entry.Seq, " ", entry.Kind))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyNeighbouringStatusLinesAreCoalesced(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 1<<20, StatusLine, StatusLine, Hook, Hook, StatusLine)
	expect(t, dir, 0, "2 statusline, 3 hook, 4 hook, 5 statusline")
	expect(t, dir, 4, "5 statusline")
}

func TestNumbersGoOnAfterEverythingIsAcknowledged(t *testing.T) {
	dir := t.TempDir()
	w := fill(t, dir, 1<<20, Hook, Hook, Hook)
	must(t, w.Ack(2))
	expect(t, dir, 0, "3 hook")
	must(t, w.Ack(99))
	fill(t, dir, 1<<20, Started)
	expect(t, dir, 0, "4 started")
}

func TestAFullJournalDropsOldReportsOnly(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 3*blockSize, Started, Hook, Hook, Hook, Exited)
	expect(t, dir, 0, "1 started, 4 hook, 5 exited")
}

func TestADamagedEntryCostsOnlyItself(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir, 1<<20, Hook, Hook)
	must(t, os.WriteFile(path(dir, 1), nil, 0o600))
	expect(t, dir, 0, "2 hook")
}

func TestATornEntryIsPassedOverAndKeepsItsNumber(t *testing.T) {
	dir := t.TempDir()
	must(t, fill(t, dir, 1<<20, Hook).Append(Entry{Kind: Hook, Payload: []byte(`{"half":"of this"}`)}))
	whole, err := os.ReadFile(path(dir, 2))
	must(t, err)
	for size := range whole {
		must(t, os.WriteFile(path(dir, 2), whole[:size], 0o600))
		expect(t, dir, 0, "1 hook")
	}
	w := fill(t, dir, 1<<20, Started)
	expect(t, dir, 1, "3 started")
	must(t, w.Ack(3))
	if left, _ := list(dir, 0); len(left) > 0 {
		t.Errorf("entries %v are left", left)
	}
}

func TestDaysWithNoDaemonStayWithinTheLimit(t *testing.T) {
	const limit = 256 << 10
	dir := t.TempDir()
	w := fill(t, dir, limit, Started)
	for i := range 600 {
		must(t, w.Append(Entry{Kind: []Kind{Hook, StatusLine}[i%2], Payload: make([]byte, i*37%9000)}))
	}
	files, err := os.ReadDir(dir)
	must(t, err)
	var used int64
	for _, file := range files {
		info, err := file.Info()
		must(t, err)
		used += info.Size()
	}
	entries, err := Read(dir, 0)
	if must(t, err); used > limit+reserveSize || len(w.stored.records) != len(entries) || entries[0].Kind != Started {
		t.Errorf("%d bytes hold %d entries of %d remembered, from %+v on", used, len(entries), len(w.stored.records), entries[0])
	}
	expect(t, dir, 599, "600 hook, 601 statusline")
}

func TestWhatWaitsForTheDiskIsBoundedAndKeepsItsOrder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "journal")
	w := fill(t, dir, 64<<20)
	must(t, os.RemoveAll(dir))
	for _, kind := range []Kind{Started, Hook, Hook, Hook, Hook, Hook, Exited} {
		entry := Entry{Kind: kind}
		if kind == Hook {
			entry.Payload = make([]byte, maxWaiting/3)
		}
		if w.Append(entry) == nil {
			t.Fatal("it was stored nowhere, with no error")
		}
	}
	must(t, os.Mkdir(dir, 0o700))
	must(t, w.Append(Entry{Kind: Closed}))
	expect(t, dir, 0, "1 started, 5 hook, 6 hook, 7 exited, 8 closed")
}

// FuzzJournal opens a journal that a crash has left in any state.
func FuzzJournal(f *testing.F) {
	f.Add([]byte("{\"seq\":2,\"kind\":\"hook\",\"size\":2}\n{}"), []byte("1"), []byte("payload\n"))
	f.Add([]byte("{\"seq\":99,\"kind\":\"closed\"}\n"), []byte("9223372036854775807"), []byte{})
	f.Add([]byte("null\n"), []byte("-5"), []byte{0})
	f.Fuzz(func(t *testing.T, second, acked, payload []byte) {
		dir := t.TempDir()
		must(t, errors.Join(os.WriteFile(path(dir, 2), second, 0o600), os.WriteFile(filepath.Join(dir, ackedFile), acked, 0o600)))
		must(t, fill(t, dir, 64<<20).Append(Entry{Kind: Hook, Leg: "new", Payload: payload}))
		entries, err := Read(dir, 0)
		if must(t, err); len(entries) == 0 || len(entries) > 1 && entries[0].Seq != 2 {
			t.Fatalf("got %+v", entries)
		}
		if last := entries[len(entries)-1]; last.Seq <= 2 || last.Leg != "new" || !bytes.Equal(last.Payload, payload) {
			t.Errorf("the new entry is %+v", last)
		}
	})
}
