package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestOverlapIsNamedOnBothRowsAndOnlyAConflictCalls(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const poem = "one\ntwo\nthree\nfour\nfive\nsix\n"
	r.Write("src/é poem", poem)
	r.Must(r.Git("add", "."))
	r.Must(r.Git("commit", "-m", "Add a poem"))
	for _, name := range []string{"ann", "bob"} {
		r.Run("run", "--detach", "--worktree", "--name", name, "--", "cat")
	}
	ann, bob := r.Agent("ann").Dir, r.Agent("bob").Dir
	untilRow := func(name, want string) {
		t.Helper()
		r.Until(name+" has "+want, func() bool { a := r.Agent(name); return a.Changes != nil && fmt.Sprint(a.Changes, a.Overlaps) == want })
	}
	untilRow("bob", "no changes []")

	r.Write(filepath.Join(ann, "src/é poem"), "zero\n"+poem)
	r.Must(r.Git("-C", ann, "commit", "-am", "Start at zero"))
	r.Must(os.MkdirAll(filepath.Join(bob, "new/deep"), 0o700))
	r.Write(filepath.Join(bob, "src/é poem"), poem+"seven\n")
	untilRow("ann", "1 file +1 -0 [overlaps with bob in src/é poem]")
	untilRow("bob", "1 file +1 -0 [overlaps with ann in src/é poem]")
	r.Contains("ls", r.Run("ls"), "1 file +1 -0", "overlaps with bob in src/é poem", "overlaps with ann in src/é poem")
	if items := rig.JSON[[]wire.Attention](r, "attention"); len(items) > 0 {
		t.Errorf("mere overlap raised %v", items)
	}
	r.Write(filepath.Join(bob, "new/deep/note"), "a note\n")
	untilRow("bob", "2 files +2 -0 [overlaps with ann in src/é poem]")
	r.Contains("diff", r.Run("diff", "bob"), "added     new/deep/note  +1 -0\n@@ -0,0 +1 @@\n+a note\n", "+seven", "2 files +2 -0 since")
	if stat := r.Run("diff", "ann", "--stat"); !strings.HasPrefix(stat, "modified  src/é poem  +1 -0\n1 file") {
		t.Errorf("--stat prints %q", stat)
	}

	r.Write(filepath.Join(bob, "src/é poem"), "nought\n"+poem)
	item := r.UntilAttention("conflict")
	r.Contains("the item", item.Title+item.Detail, "bob conflicts with ann", "src/é poem")
	untilRow("ann", "1 file +1 -0 [conflicts with bob in src/é poem]")

	// A new daemon finds all as it was, and so logs only the edit.
	updates := len(r.Events("agent.updated"))
	r.KillDaemon()
	r.Write(filepath.Join(bob, "new/deep/note"), "a\nnote\n")
	untilRow("bob", "2 files +3 -0 [conflicts with ann in src/é poem]")
	if now := r.Events("agent.updated"); len(now) != updates+1 || r.UntilAttention("conflict").ID != item.ID {
		t.Errorf("after a restart the updates are %v", now[updates:])
	}

	r.Run("land", "ann", "--test", "true")
	untilRow("ann", "no changes []")
	if items := rig.JSON[[]wire.Attention](r, "attention"); slices.ContainsFunc(items, func(each wire.Attention) bool { return each.ID == item.ID }) {
		t.Errorf("the conflict is still listed: %v", items)
	}

	for _, name := range []string{"cy", "di"} {
		r.Run("run", "--detach", "--no-worktree", "--name", name, "--", "cat")
	}
	untilRow("cy", "no changes [shares its checkout with di]")
	r.Run("end", "di")
	untilRow("cy", "no changes []")

	outside := r.Command("run", "--detach", "--name", "ed", "--", "cat")
	outside.Dir = r.Home
	r.Finish(outside)
	r.Refuses(1, "not in a git repository", "diff", "ed")
}

func TestListingFiftyWorktreesRunsNoGit(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	git, err := exec.LookPath("git")
	r.Must(err)
	log := filepath.Join(r.Home, "git runs")
	shim := r.Script("shim/git", fmt.Sprintf("echo >>'%s'\nexec '%s' \"$@\"", log, git))
	r.Env = r.Env.With("PATH=" + filepath.Dir(shim) + string(os.PathListSeparator) + r.Env.Get("PATH"))
	r.Write(filepath.Join(r.Home, ".profile"), fmt.Sprintf("export PATH='%s'\n", r.Env.Get("PATH")))
	runs := func() int { lines, _ := os.ReadFile(log); return len(lines) }
	for i := range 50 {
		r.Run("run", "--detach", "--worktree", "--name", fmt.Sprint("a", i), "--", "sh", "-c", fmt.Sprintf(`echo work >file%d; exec cat >>"$BELAY_EVENTS_FILE"`, i/2))
	}
	listed := func() bool {
		agents := rig.JSON[[]wire.Agent](r, "ls")
		return len(agents) == 50 && !slices.ContainsFunc(agents, func(a wire.Agent) bool { return a.Changes == nil || len(a.Overlaps) != 1 })
	}
	r.Until("every row has its changes and its overlap", listed)
	// If a list ran git, or an idle agent did, the count would never come to rest.
	atRest := func() (last int) {
		quiet := 0
		r.Until("ten lists in a row run no git", func() bool {
			if quiet++; !listed() || runs() != last {
				quiet, last = 0, runs()
			}
			return quiet == 10
		})
		return last
	}
	before := atRest()
	r.Write(filepath.Join(r.Agent("a0").Dir, "more"), "more\n")
	r.Until("an edit is counted", func() bool { return r.Agent("a0").Changes.Files == 2 })
	if cost := atRest() - before; cost == 0 || cost > 250 { // A look at all fifty costs over 500.
		t.Errorf("one edit cost %d runs of git", cost)
	}

	// This change is in no watched folder, so only the end of a tool call can tell of it.
	r.Write(".git/info/exclude", ".belay\nmore\n")
	r.Run("type", "a0", `{"type": "tool_end", "id": "1"}`, "--enter")
	r.Until("a tool call's work is counted", func() bool { return r.Agent("a0").Changes.Files == 1 })
}
