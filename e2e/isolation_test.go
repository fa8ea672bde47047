package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/git"
	"belay/fixtures/rig"
)

func withWorktrees(t *testing.T) *rig.Rig {
	t.Helper()
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.Without("BELAY_WORKTREE_AUTO")
	return r
}

// startIn starts a program in a folder, entered by that very path.
func startIn(r *rig.Rig, dir string, args ...string) (started wire.StartedAgent, said string) {
	cmd := r.Command(append([]string{"run", "--json", "--detach"}, args...)...)
	cmd.Dir, cmd.Env = dir, r.Env.With("PWD="+dir)
	result := r.Finish(cmd)
	if err := json.Unmarshal([]byte(result.Stdout), &started); err != nil {
		r.T.Errorf("belay run %q: %s", args, result.Stderr)
	}
	return started, result.Stderr
}

func TestTenAgentsAtOnceGetNineWorktrees(t *testing.T) {
	r := withWorktrees(t)
	link := filepath.Join(r.Home, "link")
	r.Must(os.Symlink(r.Repo, link))
	r.Write("web/new.js", "uncommitted")
	r.Run("up")
	var starts sync.WaitGroup
	for range 10 {
		starts.Go(func() { startIn(r, filepath.Join(link, "web"), "cat") })
	}
	starts.Wait()
	dirs := map[string]bool{}
	for _, a := range rig.JSON[[]wire.Agent](r, "ls") {
		top := wire.Or(a.Worktree, r.Repo)
		if dirs[a.Dir] = true; a.Dir != filepath.Join(top, "web") ||
			a.Worktree != nil && (top != filepath.Join(r.Repo, ".belay", "worktrees", a.Name) || *a.Branch != "belay/"+a.Name || *a.Base != "main") {
			t.Errorf("%s works in %s on %s", a.Name, a.Dir, *a.Branch)
		}
	}
	if len(dirs) != 10 || !dirs[filepath.Join(r.Repo, "web")] {
		t.Errorf("the agents work in %v", dirs)
	}
}

func TestWhoGetsAWorktree(t *testing.T) {
	r := withWorktrees(t)
	empty, plain := filepath.Join(r.Home, "empty"), filepath.Join(r.Home, "plain")
	r.Must(r.Git("init", empty))
	r.Must(os.Mkdir(plain, 0o700))
	r.Write("draft", "uncommitted")
	claude := r.Script("claude", "cat")
	for _, step := range []struct {
		dir, args, says string
		moves           bool
	}{
		{r.Repo, "--worktree --name alone cat", "belay: alone works in the worktree .belay/worktrees/alone, on belay/alone; --with-changes brings", true},
		{r.Repo, "--name first cat", "", false},
		{r.Repo, "--with-changes --name second tail -f draft", "belay: first is in this checkout, so second works in", true},
		{r.Repo, "--no-worktree cat", "", false},
		{r.Repo, "--worktree CLAUDE --continue", "resumes a conversation", false},
		{empty, "cat", "", false},
		{empty, "cat", "has no commit yet", false},
		{plain, "cat", "", false},
		{plain, "cat", "", false},
	} {
		args := strings.Fields(step.args)
		for i := range args {
			args[i] = strings.Replace(args[i], "CLAUDE", claude, 1)
		}
		started, said := startIn(r, step.dir, args...)
		if (started.Dir != step.dir) != step.moves || !strings.Contains(said, step.says) || (said == "") != (step.says == "") ||
			!strings.Contains(said, wire.Or(started.Notice, "")) {
			t.Errorf("%s in %s: works in %s, and says %q", step.args, step.dir, started.Dir, said)
		}
	}
	r.UntilScreen("second", "uncommitted")
	r.Refuses(2, "not both", "run", "--worktree", "--no-worktree", "cat")
	r.Refuses(3, "nothing to set up", "setup", "first")

	r.Refuses(1, "--no-worktree", "run", "--name", "doomed", "./no-such-program")
	left, err := git.Folder{Dir: r.Repo, Env: r.Env}.Run(t.Context(), "branch", "--list", "belay/doomed*")
	if _, gone := os.Stat(filepath.Join(r.Repo, ".belay", "worktrees", "doomed")); left != "" || err != nil || gone == nil {
		t.Errorf("a failed start left its worktree, or the branch %q: %v", left, err)
	}

	r.Run("config", "set", "worktree.setup", "test -e ready || { echo not yet; exit 7; }")
	third, said := startIn(r, r.Repo, "--name", "third", "cat")
	r.Contains("what the start said", said, "exit status 7)\nnot yet", "belay setup third")
	r.Contains("the attention item", r.UntilAttention("setup").Detail, "not yet")
	r.Refuses(1, "exit status 7", "setup", "third")
	r.Write(filepath.Join(third.Dir, "ready"), "")
	r.Run("setup", "third")
	if items := r.Run("attention"); strings.Contains(items, "not ready") {
		t.Errorf("still listed: %s", items)
	}
}

// Each client trusts only a subfolder, so that nothing but Belay's doing can spare it the dialog in the worktree.
func TestRealClientsAskNoTrustInAWorktree(t *testing.T) {
	r := withWorktrees(t)
	r.Write("web/app.js", "")
	r.Must(r.Git("add", "."))
	r.Must(r.Git("commit", "-m", "Add the app"))
	for _, name := range []string{".claude.json", ".codex/config.toml", ".gemini/trustedFolders.json"} {
		path := filepath.Join(r.Home, name)
		text, err := os.ReadFile(path)
		r.Must(err)
		r.Contains(name, string(text), r.Repo)
		r.Write(path, strings.ReplaceAll(string(text), r.Repo, filepath.Join(r.Repo, "web")))
	}
	r.Repo = filepath.Join(r.Repo, "web")
	terminals := map[string]*rig.Terminal{}
	for _, client := range []string{"claude", "codex", "gemini"} {
		terminals[client] = r.Terminal(client, "--worktree", "--name", client)
	}
	r.Until("all have started", func() bool { return len(rig.JSON[[]wire.Agent](r, "ls")) == len(terminals) })
	for client, terminal := range terminals {
		r.UntilState(client, "idle") // Nobody answers a dialog.
		terminal.Type("\x1c")
		terminal.Wait()
		r.Contains("the terminal", terminal.Printed(), "belay: "+client+" works in the worktree")
	}
	if t.Failed() {
		return
	}

	if offered := ownerOf(r).must(http.MethodGet, "/launchable", nil).Get("dirs").Array(); len(offered) != 1 || offered[0].Str != r.Repo {
		t.Errorf("a new agent is offered %v", offered)
	}

	r.Converse("claude", "claude", "Paint the shed")
	r.Run("end", "claude")
	dir := r.Agent("claude").Dir
	startIn(r, dir, "--name", "squatter", "cat")
	r.Run("history", "refresh")
	id := rig.JSON[[]wire.Conversation](r, "history", "--client", "claude")[0].ID
	continued := rig.JSON[wire.StartedAgent](r, "history", "continue", id, "--detach")
	if continued.Dir != dir || wire.Or(continued.Worktree, "") != filepath.Dir(dir) {
		t.Errorf("the conversation of %s went on in %s", dir, continued.Dir)
	}
	r.Contains("the notice", wire.Or(continued.Notice, ""), "shares this checkout with squatter")
}
