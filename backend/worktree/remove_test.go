package worktree_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/fault"
	"belay/backend/worktree"
)

const twoCommits = `sed -i.log s/^1$/one/ a; rm a.log; git commit -qam one; echo c >c; git add c; git commit -qm two
	`

func TestRemovalTakesWorkThatLanded(t *testing.T) {
	const moved, edited = `cd "$REPO"; echo moved >b; git commit -qam moved; `, `; echo later >c; git commit -qam later`
	for name, script := range map[string]string{
		"none":           ``,
		"fast-forward":   twoCommits + `cd "$REPO"; git merge -q belay/café; git switch -qc other HEAD~2`,
		"rebase, edited": twoCommits + moved + `git cherry-pick ..belay/café` + edited,
		"squash, edited": twoCommits + moved + `git merge --squash belay/café; git commit -qm all` + edited,
		"upstream only":  twoCommits + `git remote add up .; git update-ref refs/remotes/up/trunk HEAD; git branch -u up/trunk trunk`,
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, "")
			y.work(script)
			if removed := y.removes(false); removed.Rescue != nil || removed.Note != nil {
				t.Errorf("%+v", removed)
			}
			y.prints(y.tree.Repo, `git for-each-ref refs/heads/belay refs/belay`, "")
		})
	}
}

func TestForcedRemovalBringsEverythingBack(t *testing.T) {
	const state = `git rev-parse HEAD; git status --porcelain -uall; git diff; git diff --cached; git ls-files -oz --exclude-standard | xargs -0 cat`
	const squash = `cd "$REPO"; git merge --squash belay/café; git commit -qm all; cd "$TREE"; `
	for name, c := range map[string]struct{ script, refusal string }{
		"every state": {twoCommits + `echo staged >b; git add b; echo unstaged >b; git mv c d; rm a; mkdir "ü x"; echo new >"ü x/n"; ln -s d link`,
			"6 uncommitted files (a, b, c, d, link, …) and 2 unlanded commits"},
		"hidden untracked":    {`git config status.showUntrackedFiles no; git config commit.gpgSign true; echo n >n`, "1 uncommitted file (n)"},
		"detached":            {`git switch -q --detach; ` + twoCommits, "2 unlanded"},
		"left detached":       {`git switch -q --detach; ` + twoCommits + `git switch -q -`, "2 unlanded"},
		"another branch":      {twoCommits + `git switch -qc mine trunk; git commit -q --allow-empty -m three`, "3 unlanded"},
		"spaces since squash": {twoCommits + squash + `echo " c" >c; git commit -qa --amend -m two`, "2 unlanded"},
		"undone since squash": {twoCommits + squash + `git rm -q c; git commit -qm undo --date=2090-01-01T00:00:00`, "3 unlanded"},
		"merge driver": {twoCommits + `cd "$REPO"; git config merge.ours.driver true; echo "a merge=ours" >.gitattributes
			echo theirs >a; echo c >c; git add .; git commit -qm other`, "2 unlanded"},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, "")
			y.work(c.script)
			before, commits := y.work(state), y.work(`git log -g --format='%H %gs' | grep ' commit' | head -1 | cut -c-40; git rev-parse belay/café`)
			y.refuses(false, c.refusal)
			y.restores(y.removes(true))
			y.prints(y.tree.Path, state, before)
			y.work(`git log ` + strings.Join(strings.Fields(commits), " "))
			if name == "another branch" {
				y.prints(y.tree.Repo, `git log -1 --format=%s mine`, "three")
			}
		})
	}
}

func TestForcedRemovalSavesARebaseInProgress(t *testing.T) {
	y := newYard(t, "")
	y.work(twoCommits + `(cd "$REPO"; echo clash >a; git commit -qam clash); echo pending >b; git rebase --autostash trunk || echo half >>a`)
	before, stash, tip := y.work(`cat a`), y.work(`cat "$(git rev-parse --git-path rebase-merge/autostash)"`), y.work(`git rev-parse belay/café`)
	y.refuses(false, "a rebase in progress")
	y.restores(y.removes(true))
	y.prints(y.tree.Path, `cat a; git show `+stash+`:b `+tip+`:c`, before+"\npending\nc")
}

func TestRemovalSetsAsideIgnoredFiles(t *testing.T) {
	y := newYard(t, `mkdir build; echo s >build/script; git add .; git commit -qm build; echo same >.env.same; echo old >.env
		mkdir ../outside; echo safe >../outside/file`)
	y.work(`echo same >.env.same; echo new >.env; echo k >build/.env; mkdir -p node_modules/p dist "cache/é x"; echo x >node_modules/p/i
		echo x >dist/o; echo db >"cache/é x/db"; ln -s "$HOME/outside" cache/out; chmod 555 node_modules/p; mkfifo cache/pipe
		git update-index --assume-unchanged b; echo hidden >b; ln -s "$TREE/cache" "$REPO/cache"`)
	rescue := y.removes(false).Rescue
	y.prints(*rescue.SetAside, `find . ! -type d | sort; cat .env b cache/*/db; test -L cache/out; cat "$HOME/outside/file"`,
		"./.env\n./b\n./build/.env\n./cache/out\n./cache/é x/db\nnew\nhidden\ndb\nsafe")
	if rescue.Ref != nil || !strings.HasPrefix(*rescue.SetAside, filepath.Join(y.root, "state")) {
		t.Errorf("%+v", rescue)
	}
}

func TestRemovalKeepsWorkOfOtherRepositories(t *testing.T) {
	y := newYard(t, `git clone -q . ../lib; git submodule -q add "$HOME/lib" lib; git commit -qm lib`)
	y.work(`git submodule -q update --init; echo secret >lib/.env; echo n >lib/n`)
	y.refuses(true, "lib has 1 uncommitted file (n)")
	y.work(`cd lib; git add n; git commit -qm n`)
	y.refuses(true, "lib has commits")
	y.work(`git -C lib push -q origin HEAD:refs/heads/n; git init -q cache/inner`)
	y.refuses(true, "cache/inner is a repository")
	y.work(`rm -rf cache; git worktree add -q node_modules/mine`)
	y.refuses(true, "node_modules/mine is a repository or a worktree")
	y.work(`git worktree remove node_modules/mine; git clone -q "$HOME/lib" node_modules/dep; git -C node_modules/dep commit -q --allow-empty -m fix`)
	y.refuses(true, "node_modules/dep has commits")
	y.work(`git -C node_modules/dep reset -q --hard HEAD^; git worktree lock .`)
	y.refuses(true, "locked")
	y.work(`git worktree unlock .`)
	y.prints(*y.removes(true).Rescue.SetAside, `find . -type f`, "./lib/.env")
}

func TestRemovalOfAFolderThatIsGone(t *testing.T) {
	y := newYard(t, `git worktree add -q ../mine; rm -r ../mine`)
	y.work(`git switch -q --detach; ` + twoCommits + `echo staged >b; git add b; rm -r "$TREE"`)
	y.refuses(false, "1 uncommitted file (b) and 2 unlanded commits")
	y.restores(y.removes(true))
	y.prints(y.tree.Path, `cat b c; git worktree list | grep -c /mine`, "staged\nc\n1")
}

func TestRemovalLeavesWhatTookTheFoldersPlace(t *testing.T) {
	for name, script := range map[string]string{
		"link":        `mv "$TREE" "$HOME/moved"; ln -s "$HOME/moved" "$TREE"`,
		"link above":  `mv "$REPO/.belay" "$HOME/moved"; ln -s "$HOME/moved" "$REPO/.belay"`,
		"other clone": `cd "$REPO"; rm -r "$TREE"; git clone -q . "$TREE"`,
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, "")
			y.work(script)
			if removed, err := y.remove(true); err != nil || removed.Removed || removed.Note == nil {
				t.Fatalf("%+v, %v", removed, err)
			}
			y.prints(y.tree.Path, `cat b; git status --porcelain; git -C "$REPO" log --format=%s belay/café`, "b\nfirst")
		})
	}
}

func TestRemovalThatIsCutShortLosesNothing(t *testing.T) {
	y := newYard(t, "")
	y.work(twoCommits + `echo n >n; echo e >.env`)
	asked, busy := 0, errors.New("an agent has just started there")
	_, err := y.Remove(t.Context(), y.tree, worktree.Removal{Env: y.env, Force: true, InUse: func(context.Context, worktree.Tree) error {
		if asked++; asked == 2 {
			return busy
		}
		return nil
	}})
	if !errors.Is(err, busy) {
		t.Fatal(err)
	}
	y.prints(y.tree.Path, `cat n .env`, "n\ne")

	// As a crash would leave it: renamed, and partly deleted.
	y.work(`rm n .env; mv "$TREE" "../` + worktree.TrashName(y.tree) + `"`)
	y.removes(true)
	y.cut(y.tree.Repo, "café") // The old path is taken.
	rescues, err := y.Rescues(t.Context(), y.env)
	if err != nil || len(rescues) != 2 {
		t.Fatalf("%+v, %v", rescues, err)
	}
	y.sh(y.root, *rescues[1].Command)
	y.prints(*rescues[1].SetAside, `cat .env "$TREE"-*/n "$TREE"-*/c`, "e\nn\nc")
	if _, err := y.remove(true); fault.KindOf(err) != fault.NotFound {
		t.Errorf("a repeated removal reached the new worktree: %v", err)
	}
}

func TestRemovalStopsIfTheRescueFails(t *testing.T) {
	y := newYard(t, `git update-ref refs/belay/rescued HEAD`)
	y.work(`echo n >n`)
	if _, err := y.remove(true); err == nil || !strings.Contains(err.Error(), "could not be saved") {
		t.Fatal(err)
	}
	y.prints(y.tree.Path, `git status --porcelain`, "?? n")
}

func TestRemovalKeepsABranchThatOthersNeed(t *testing.T) {
	y := newYard(t, "")
	y.cut(y.tree.Path, "child")
	if removed, err := y.remove(false); err != nil || removed.Note == nil {
		t.Fatalf("%+v, %v", removed, err)
	}
	y.prints(y.tree.Repo, `git log --format=%s belay/café; ls .belay/worktrees`, "first\nchild")
}
