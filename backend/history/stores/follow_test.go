package stores

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"belay/backend/loop"
	"belay/backend/watch"
)

func TestAClientsHousekeepingWakesNoFollower(t *testing.T) {
	files, err := watch.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := &Service{Files: files}
	keeper, other := Home{"codex:default", t.TempDir()}, Home{"claude:default", t.TempDir()}
	for _, home := range []Home{keeper, other} {
		_, failure := s.List(home)
		err = errors.Join(err, failure)
	}
	f := &follower{loop: loop.New(), stale: map[Home]bool{}}
	stale := func(home Home) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return f.stale[home]
	}
	s.mu.Lock()
	s.followers = append(s.followers, f)
	s.mu.Unlock()
	for _, home := range []Home{keeper, other} {
		err = errors.Join(err, os.WriteFile(filepath.Join(home.Dir, "logs_2.sqlite-wal"), nil, 0o600))
	}
	for deadline := time.Now().Add(time.Minute); !stale(other); time.Sleep(time.Millisecond) {
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("the other client's file went unnoticed (%v)", err)
		}
	}
	if stale(keeper) {
		t.Error("Codex's database was taken for a change")
	}
}
