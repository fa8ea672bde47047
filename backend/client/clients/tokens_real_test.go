//go:build unix

package clients_test

import (
	"fmt"
	"path/filepath"

	"belay/backend/api/wire"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/tokens"
	"belay/backend/watch"
)

// awaitTokens compares the count of both homes, which share the start of a conversation, with what the mock served.
func (r *rig) awaitTokens() {
	r.Helper()
	db, err := store.Open(r.Context(), filepath.Join(r.TempDir(), "db"))
	r.must(err)
	defer db.Close()
	watcher, err := watch.Start(r.Context())
	r.must(err)
	counts := tokens.Service{Home: home.Dir(r.TempDir()), Stores: &stores.Service{DB: db, Logins: &login.Service{DB: db}, Files: watcher}}
	defer counts.Close()
	first, err := r.world.Login(r.Name())
	r.must(err)
	r.must(counts.Stores.Notice(r.Context(), first.Env, first.Dir))

	each := wire.TokenCounts{Output: 20}
	if r.Name() == "claude" {
		each = wire.TokenCounts{Output: 25, CacheRead: 500, CacheWrite: 300}
	}
	r.until("the tokens that the mock served", func() (bool, any) {
		var want wire.TokenCounts
		for _, input := range append(r.mock.Served(r.Name()), r.mock.Served("second")...) {
			want.Input, want.Output = want.Input+int64(input), want.Output+each.Output
			want.CacheRead, want.CacheWrite = want.CacheRead+each.CacheRead, want.CacheWrite+each.CacheWrite
		}
		got, err := counts.Report(r.Context(), wire.TokenQuery{Caller: wire.Caller{Env: r.login.Env, Dir: r.login.Dir}, By: "repo"})
		r.must(err)
		inRepo := len(got.Rows) == 1 && wire.Or(got.Rows[0].Key, "") == r.login.Dir
		return want.Input > 0 && got.Totals == want && inRepo, fmt.Sprintf("%+v, and not %+v in %s", got, want, r.login.Dir)
	})
}
