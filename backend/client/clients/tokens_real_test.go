//go:build unix

package clients_test

import (
	"fmt"
	"path/filepath"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/tokens"
	"belay/backend/watch"
	"belay/fixtures/modelmock"
)

// awaitTokens compares the count of the default home, the present one and any others with what the mock served.
func (r *rig) awaitTokens(others ...client.Login) {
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
	for _, each := range append(others, first) {
		r.must(counts.Stores.Notice(r.Context(), each.Env, each.Dir))
	}

	each := wire.TokenCounts{Output: 20}
	if r.Name() == "claude" {
		each = wire.TokenCounts{Output: 25, CacheRead: 500, CacheWrite: 300}
	}
	r.until("the tokens that the mock served", func() (bool, any) {
		var want wire.TokenCounts
		for _, input := range slices.Concat(r.mock.Served(r.Name()), r.mock.Served(modelmock.Subagents(r.Name())), r.mock.Served("second"), r.mock.Served("work")) {
			want.Input, want.Output = want.Input+int64(input), want.Output+each.Output
			want.CacheRead, want.CacheWrite = want.CacheRead+each.CacheRead, want.CacheWrite+each.CacheWrite
		}
		got, err := counts.Report(r.Context(), wire.TokenQuery{Caller: wire.Caller{Env: r.login.Env, Dir: r.login.Dir}, By: "repo"})
		r.must(err)
		inRepo := len(got.Rows) == 1 && wire.Or(got.Rows[0].Key, "") == r.world.Repo
		return want.Input > 0 && got.Totals == want && inRepo, fmt.Sprintf("%+v, and not %+v in %s", got, want, r.world.Repo)
	})
}
