package worktree_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/backend/worktree"
)

func TestListMergesGitRecordsAndConversations(t *testing.T) {
	y := newYard(t, `git worktree add -q ../old; touch -t 202001010000 .git/worktrees/old/HEAD .git/worktrees/old/logs/HEAD
		git init -q -b main ../other; git init -q ../share; ln -s "$REPO" ../link`)
	y.cut(y.tree.Repo, "gone")
	y.work(`mkdir sub; echo n >sub/n; echo b >>b; rm -r ../gone; git worktree prune`)
	y.must(y.DB.Write(t.Context(), func(tx *store.Tx) error {
		worktree.Orphan(t.Context(), tx, "agent:gone")
		return nil
	}))
	in := func(path string) string { return filepath.Join(y.root, path) }
	visits := []worktree.Visit{
		{Dir: y.tree.Path, Agent: "café"},
		{Dir: in("link/.belay/worktrees/café/sub"), Conversation: "linked", At: time.Now()},
		{Dir: filepath.Join(y.tree.Repo, ".belay/worktrees/removed"), Repo: y.tree.Repo, Conversation: "removed"},
		{Dir: in("other"), Conversation: "other"},
		{Dir: in("old"), Conversation: "old", At: time.Now().AddDate(0, 0, -15)},
		{Dir: "/" + in("share"), Conversation: "on a share, which would be found if it were probed"},
		{Dir: y.root, Conversation: "outside git"},
	}
	lists := func(query wire.WorktreeQuery, want ...string) {
		t.Helper()
		rows, err := y.List(t.Context(), query, visits, y.env)
		y.must(err)
		var got []string
		for _, r := range rows {
			got = append(got, fmt.Sprintln(filepath.Base(r.Path), wire.Or(r.Branch, "-"), wire.Or(r.Owner, "-"), wire.Or(r.Uncommitted, -1),
				r.Agents, r.Conversations, r.Orphaned, r.Stale, r.Missing))
		}
		if got := strings.Join(got, ""); got != strings.Join(want, "\n")+"\n" {
			t.Errorf("%+v gave\n%s", query, got)
		}
	}
	lists(wire.WorktreeQuery{},
		"l'été $x shop trunk - 0 [] [] false false false",
		"café belay/café agent:café 2 [café] [linked] false false false",
		"gone belay/gone - -1 [] [] true false true",
		"old old - 0 [] [old] false true false",
		"other main - 0 [] [other] false false false")
	for _, repo := range []string{"OTHER", in("other")} {
		lists(wire.WorktreeQuery{Repo: repo, NoDirty: true}, "other main - -1 [] [other] false false false")
	}
}
