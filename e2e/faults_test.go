package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/backend/terminal"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

func TestAProgramThatIsKilledAtRestCallsTheOwnerAndOneThatQuitsDoesNot(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "quitter", "--", "sh", "-c", "exit 130")
	r.Run("run", "--detach", "--name", "victim", "--", "sleep", "600")
	r.Until("it has a pid", func() bool { return r.Agent("victim").PID != nil })
	r.Kill(*r.Agent("victim").PID)
	r.UntilState("quitter", "ended")
	r.Contains("the item", r.UntilAttention("error").Title, "victim was killed")
	if items := rig.JSON[[]wire.Attention](r, "attention"); len(items) != 1 {
		t.Errorf("the list is %+v", items)
	}
}

func TestAStepThatKeepsFailingCallsTheOwnerUntilItWorks(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "first", "--", "sleep", "600")
	r.Until("its changes are counted", func() bool { return r.Agent("first").Changes != nil })
	folder := r.State.File("snapshots")
	r.Until("a file is in the folder's place", func() bool { return os.RemoveAll(folder) == nil && os.WriteFile(folder, nil, 0o600) == nil })
	r.Run("end", "first")
	r.Contains("the item", r.UntilAttention("failing").Detail, "snapshots", "not a directory")
	r.Must(os.Remove(folder))
	r.Run("rm", "first")
	r.Until("the item has cleared", func() bool { return len(rig.JSON[[]wire.Attention](r, "attention")) == 0 })
}

func TestAHandoffWaitsForBelaysOwnFilesAndBlamesNoLogin(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("claude", "--detach", "--name", "shop", "--order", "claude,codex")
	r.UntilState("shop", "idle")
	folders, _ := os.ReadDir(r.State.Agent(""))
	obstacle := filepath.Join(r.State.Agent(folders[0].Name()), "leg-2")
	r.Write(obstacle, "")
	r.Mock.Set("claude", walled(inTwoHours()))
	r.Run("send", "shop", task)
	r.Until("the start has failed", func() bool { return strings.Contains(string(bytesOf(r, r.State.DaemonLog())), "leg-2") })
	r.Must(os.Remove(obstacle))
	r.UntilAsked("codex", task)
	if failed := r.Events("handoff.failed"); len(failed) > 0 {
		t.Errorf("a hand-off failed: %+v", failed)
	}
}

func TestAnAgentThatIsLostBeforeItsFirstReplyIsAskedAgain(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Set("pi", modelmock.State{Mode: modelmock.Hang})
	r.Run("pi", "--detach", "--name", "shop", task)
	r.UntilState("shop", "working")
	r.Kill(*r.Agent("shop").HolderPID)
	r.UntilState("shop", "lost")
	r.Mock.Set("pi", modelmock.State{Text: "The checkout is in."})
	r.Run("restore", "shop")
	r.Until("it has answered", func() bool { return strings.Contains(r.Run("screen", "shop"), "The checkout is in.") })
	r.Contains("the screen", r.Run("screen", "shop"), task)
}

func TestAnAgentWhoseStartWasCutOffIsLostAndCanBeRestored(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Start("pi", "shop")
	pid := *r.Agent("shop").HolderPID
	r.KillDaemon()
	r.Kill(pid)
	// This is what a daemon leaves that dies between starting a holder and giving it its leg.
	folders, _ := filepath.Glob(r.State.Agent("*"))
	holder, err := terminal.SpawnAfter(t.Context(), filepath.Join(rig.Bin, "belay"), terminal.Config{Dir: folders[0]}, func() error { return nil })
	r.Must(err)
	r.UntilAttention("lost")
	if !holder.Gone(t.Context()) {
		t.Error("the empty holder was left running")
	}
	r.Run("restore", "shop")
	r.UntilState("shop", "idle")
}

func TestMailStoredBeforeTheClockWasSetBackDoesNotWaitForIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "shop", "--", "sleep", "600")
	r.Run("send", "shop", "At once")
	r.Run("send", "shop", "Later", "--delay", "600")
	r.Run("down")
	db, err := store.Open(t.Context(), r.State.Database())
	r.Must(err)
	r.Must(db.Write(t.Context(), func(tx *store.Tx) error {
		tx.Exec(t.Context(), `UPDATE messages SET created_at = created_at + ?1, not_before = not_before + ?1`, 24*3600*1000)
		return nil
	}))
	r.Must(db.Close())
	r.Until("the first is due, and the second keeps its delay", func() bool {
		statuses := map[string]wire.Message{}
		for _, m := range rig.JSON[[]wire.Message](r, "inbox") {
			statuses[m.Status] = m
		}
		later := statuses["scheduled"]
		return statuses["held"].ID == 1 && later.ID == 2 && later.NotBefore.Sub(later.CreatedAt).Seconds() == 600
	})
}
