package codex

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"belay/backend/files"
)

// readHistory gives a conversation's records in order. After a fork or a rewind the rollout holds only what is new,
// and names the rollout that it goes on from. One that is missing is empty: none exists until the first prompt.
func readHistory(home, rollout string, each func(record)) error {
	visited := map[string]bool{}
	var read func(path string, end int64) error
	read = func(path string, end int64) error {
		if visited[path] {
			return nil
		}
		visited[path] = true
		var baseErr error
		_, err := files.Lines(path, 0, func(line []byte) {
			r := parseRecord(line)
			if r.kind == "session_meta" {
				if base := r.payload.Get("history_base"); base.IsObject() {
					baseErr = read(findRollout(home, base.Get("thread_id").Str), min(end, base.Get("end_ordinal_exclusive").Int()))
				}
			}
			if r.ordinal < end {
				each(r)
			}
		})
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return errors.Join(baseErr, err)
	}
	return read(rollout, math.MaxInt64)
}

// turnsKept reads the record of a rewind, as older versions wrote it into the same rollout.
func turnsKept(rewind record, turns int) int {
	return max(0, turns-int(rewind.payload.Get("num_turns").Int()))
}

func findRollout(home, id string) string {
	if path := rolloutIn(os.DirFS(home), id); path != "" {
		return filepath.Join(home, path)
	}
	return ""
}

func rolloutIn(home fs.FS, id string) string {
	for _, folder := range []string{"sessions/*/*/*", "archived_sessions"} {
		if found, _ := fs.Glob(home, folder+"/rollout-*[\\-_]"+id+".jsonl"); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
