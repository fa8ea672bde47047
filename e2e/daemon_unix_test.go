//go:build unix

package e2e

import (
	"os"
	"syscall"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestADaemonWhoseLockIsDeletedMakesWayForOneOther(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	for _, paths := range [][]string{{r.State.DaemonLock()}, {r.State.DaemonLock(), r.State.DaemonAddress(), r.State.DaemonLog()}} {
		first := *rig.JSON[wire.Status](r, "up").PID
		r.Must(syscall.Kill(first, syscall.SIGSTOP)) // So it has not noticed when the second comes.
		for _, path := range paths {
			r.Must(os.Remove(path))
		}
		second := r.Try("up", "--foreground")
		r.Must(syscall.Kill(first, syscall.SIGCONT))
		r.Contains("the second daemon", second.Stderr, "already running")
		if !r.Agent("shop").Live() || *rig.JSON[wire.Status](r, "status").PID == first {
			t.Error("want a new daemon, and the agent as it was")
		}
		r.Until("the first has gone", func() bool { return !r.Alive(first) })
	}
	if len(setAside(r)) > 0 {
		t.Error("the database was taken for damaged")
	}
}
