package journal

import (
	"fmt"
	"os"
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
