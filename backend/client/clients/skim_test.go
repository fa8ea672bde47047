package clients_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"belay/backend/client"
)

// skimmed is what a store and a transcript say together.
type skimmed struct {
	client.Summary
	path string
	pid  int
	said []string
}

func skimAll(t *testing.T, c client.Historian, home string) (all []skimmed) {
	t.Helper()
	found, err := c.List(os.DirFS(home))
	if err != nil {
		t.Fatal(err)
	}
	for _, stored := range found {
		one, known := skimmed{path: stored.Path, pid: stored.PID}, stored.Known
		if skimmer, reads := c.(client.Skimmer); reads {
			content, _ := os.ReadFile(filepath.Join(home, stored.Path)) // A running client may have moved it.
			records := [][]byte{content}
			if !stored.Whole {
				records = bytes.Split(content, []byte("\n"))
			}
			var turns []client.Turn
			for _, record := range records {
				turns = append(turns, skimmer.Skim(&one.Summary, bytes.TrimSpace(bytes.TrimPrefix(record, []byte("\uFEFF"))))...)
			}
			clear(content) // Nothing may still point into a record.
			for _, turn := range turns {
				one.said = append(one.said, turn.Role+": "+turn.Text)
			}
		}
		one.Summary = client.Summary{
			ID: cmp.Or(known.ID, one.ID), Parent: cmp.Or(known.Parent, one.Parent), Hidden: known.Hidden || one.Hidden,
			Name: cmp.Or(known.Name, one.Name), Generated: cmp.Or(known.Generated, one.Generated), Prompt: cmp.Or(known.Prompt, one.Prompt),
			Dir: cmp.Or(known.Dir, one.Dir), Repo: cmp.Or(known.Repo, one.Repo), Branch: cmp.Or(known.Branch, one.Branch),
			Started: cmp.Or(known.Started, one.Started), Updated: cmp.Or(known.Updated, one.Updated),
		}
		all = append(all, one)
	}
	return all
}
