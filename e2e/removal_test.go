package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/fixtures/rig"
)

func TestRemovingAnAgentLosesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"café", "kept", "crashed"} {
		r.Run("run", "--detach", "--worktree", "--name", name, "--", "cat")
		r.Run("end", name)
	}
	tree, kept, crashed := r.Agent("café").Dir, r.Agent("kept").Dir, r.Agent("crashed").Dir
	r.Write(filepath.Join(tree, "new é.txt"), "work")
	r.Write(filepath.Join(tree, ".env"), "KEY=1")
	r.Write(filepath.Join(tree, ".gitignore"), ".env")

	guest := r.Command("run", "--detach", "--no-worktree", "--name", "guest", "--", "cat")
	guest.Dir = tree
	r.Finish(guest)
	r.Refuses(3, "guest is running in the worktree", "rm", "--force", "café")
	r.Run("end", "guest")
	r.Run("rm", "guest")
	r.Refuses(3, "2 uncommitted files (.gitignore, new é.txt)", "rm", "café")
	r.Refuses(3, "belongs to café", "worktrees", "rm", tree)
	r.Refuses(3, "not a worktree that Belay made", "worktrees", "rm", ".")
	r.Refuses(2, "choose one", "rm", "--force", "--keep-worktree", "café")

	printed := strings.Split(strings.TrimSpace(r.Run("rm", "--force", "café")), "\n")
	if _, err := os.Lstat(tree); err == nil {
		t.Fatal("the worktree is still there")
	}
	restore := exec.Command("sh", "-c", printed[len(printed)-1])
	restore.Env = r.Env
	r.Must(restore.Run())
	aside := *rig.JSON[[]wire.Rescue](r, "worktrees", "rescued")[0].SetAside
	r.Contains("the output", strings.Join(printed, "\n"), aside)
	for path, want := range map[string]string{filepath.Join(tree, "new é.txt"): "work", filepath.Join(aside, ".env"): "KEY=1"} {
		content, err := os.ReadFile(path)
		r.Must(err)
		r.Contains(path, string(content), want)
	}

	r.Run("rm", "--keep-worktree", "kept")
	r.KillDaemon()
	db, err := store.Open(t.Context(), r.State.Database())
	r.Must(err)
	r.Must(db.Write(t.Context(), func(tx *store.Tx) error { // As if it had died between the worktree and the agent.
		tx.Exec(t.Context(), `DELETE FROM agents`)
		return nil
	}))
	r.Must(db.Close())
	if listed := r.Run("worktrees", "--repo", "."); strings.Count(listed, "orphaned") != 2 {
		t.Errorf("want two orphans:\n%s", listed)
	}
	r.Run("worktrees", "rm", kept)
	r.Run("worktrees", "rm", crashed)
	if rows := rig.JSON[[]wire.Worktree](r, "worktrees", "--repo", "."); len(rows) != 2 || rows[1].Path != tree {
		t.Errorf("want the main checkout and the restored one: %+v", rows)
	}
}
