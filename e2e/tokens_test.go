package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestTokensAreCountedInTheCallersHome(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Contains("an empty count", r.Run("tokens", "--json"), `"rows": []`)
	r.Must(os.CopyFS(filepath.Join(r.Repo, "case"), os.DirFS("../fixtures/tokens/codex-fork-replay")))
	r.Env = r.Env.With("CODEX_HOME=case/home", "TZ=Pacific/Kiritimati")
	r.Contains("the table", r.Run("tokens"), "2026-09-02  1,100  300", "2026-09-03  500", "total       1,600  350     3,900       0            $0.02")
	r.Refuses(2, "choose one of day, model", "tokens", "--by", "week")
}

// expectTokensByLogin checks that each login has the input that the mock's account for it served, and the agent all of it.
func expectTokensByLogin(r *rig.Rig, agent string, accounts map[string]string) {
	r.T.Helper()
	r.Until("each login has its own tokens", func() bool {
		byAgent := rig.JSON[wire.TokenReport](r, "tokens", "--by", "agent").Rows
		byLogin := rig.JSON[wire.TokenReport](r, "tokens", "--by", "login").Rows
		for _, row := range byLogin {
			for _, input := range r.Mock.Served(accounts[*row.Key]) {
				row.Input -= int64(input)
			}
			if row.Input != 0 {
				return false
			}
		}
		return len(byLogin) == len(accounts) && len(byAgent) == 1 && wire.Or(byAgent[0].Key, "") == agent
	})
}
