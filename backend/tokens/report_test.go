package tokens_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/store"
)

func TestDaysAreTheCallers(t *testing.T) {
	w := newWorld(t)
	// Midnight in Kathmandu is at 18:15.
	w.write(claudeFile(1), reply("a", "2026-09-01T18:14:59Z", 1), reply("b", "2026-09-01T18:15:00Z", 2), reply("c", "2026-09-02T03:00:00Z", 4))
	w.expectRows(wire.TokenQuery{}, "2026-09-01=3 2026-09-02=4")
	w.expectRows(wire.TokenQuery{Zone: "America/Los_Angeles"}, "2026-09-01=7")
	w.env = []string{w.env[0], w.env[1], "TZ=Asia/Kathmandu"}
	w.expectRows(wire.TokenQuery{}, "2026-09-01=1 2026-09-02=6")
	w.expectRows(wire.TokenQuery{By: " Client", Since: "2026-09-02"}, "claude=6")
	w.expectRows(wire.TokenQuery{By: "login", Until: "20260901"}, "claude:default=1")
	w.expectRows(wire.TokenQuery{Client: "codex"}, "")
	week := w.report(wire.TokenQuery{Since: "1w", Until: "1d"})
	if first, _ := time.Parse(time.DateOnly, *week.Since); first.AddDate(0, 0, 6).Format(time.DateOnly) != *week.Until {
		t.Errorf("a week is from %s to %s", *week.Since, *week.Until)
	}
	for _, query := range []wire.TokenQuery{
		{By: "colour"}, {Client: "agy"}, {Since: "01/02/2026"}, {Since: "0d"}, {Zone: "Mars"}, {Since: "2026-09-02", Until: "2026-09-01"},
	} {
		if _, err := w.try(query); fault.KindOf(err) != fault.Usage {
			t.Errorf("%+v gives %v", query, err)
		}
	}
}

func TestCallsBelongToTheLegOfTheirTime(t *testing.T) {
	w := newWorld(t)
	at := func(minute int) time.Time { return time.Date(2026, 9, 1, 10, minute, 0, 0, time.UTC) }
	said := func(minute, output int) string {
		return reply(fmt.Sprint(minute), at(minute).Format(time.RFC3339), output)
	}
	w.must(w.Stores.DB.Write(t.Context(), func(tx *store.Tx) error {
		for minute, id := range map[int]login.ID{2: "claude:default", 5: "claude:work"} {
			stores.RecordLeg(t.Context(), tx, stores.Leg{Agent: "shop", Leg: minute, Login: id, Conversation: uuid(1), Since: store.At(at(minute))})
		}
		return nil
	}))
	w.write(claudeFile(1), said(1, 1), said(3, 2), said(6, 4))
	w.write(".claude/projects/shop/"+uuid(1)+"/subagents/agent-a.jsonl", said(7, 8))
	w.write(claudeFile(2), said(3, 2), said(8, 16))
	w.expectRows(wire.TokenQuery{By: "agent"}, "none=17 shop=14")
	w.expectRows(wire.TokenQuery{By: "login"}, "claude:default=19 claude:work=12")
}

func TestAWorktreeCountsForItsRepositoryAfterItIsGone(t *testing.T) {
	w := newWorld(t)
	root, err := filepath.EvalSymlinks(w.dir)
	w.must(err)
	git := func(args string) {
		command := exec.Command("git", strings.Fields(args)...)
		command.Dir, command.Env = root, w.env
		w.must(command.Run())
	}
	git("init shop")
	git("-C shop -c user.name=a -c user.email=a@example.com commit --allow-empty -m first")
	git("-C shop worktree add ../tree")
	inTree := strings.Replace(reply("a", morning, 1), `"/home/dev/shop"`, fmt.Sprintf("%q", filepath.Join(root, "tree")), 1)
	w.write(claudeFile(1), `{"type":"mode"}`+"\n", inTree)
	w.report(wire.TokenQuery{})
	git("-C shop worktree remove ../tree")
	w.write(claudeFile(1), `{"type":"mode"}`+"\n", inTree, reply("b", morning, 2))
	w.expectRows(wire.TokenQuery{By: "repo"}, filepath.Join(root, "shop")+"=3")
}

func TestCosts(t *testing.T) {
	w := newWorld(t)
	const usage = `"input_tokens":1000000,"output_tokens":100000,"cache_read_input_tokens":2000000,` +
		`"cache_creation_input_tokens":300000,"cache_creation":{"ephemeral_1h_input_tokens":100000}`
	costs := func(want string) wire.TokenReport {
		t.Helper()
		var got []string
		report := w.report(wire.TokenQuery{By: "model"})
		for _, row := range report.Rows {
			got = append(got, fmt.Sprint(wire.Or(row.Cost, -1)))
		}
		if strings.Join(got, " ") != want {
			t.Fatalf("the costs are %v, and not %s", got, want)
		}
		return report
	}
	w.write(claudeFile(1), replyOf("msg_a", "claude-sonnet-4-9", morning, usage))
	if report := costs("-1"); report.Cost != nil {
		t.Errorf("an unknown model costs %v", *report.Cost)
	}
	w.write(claudeFile(2), replyOf("msg_b", "claude-sonnet-4.6", morning, usage), replyOf("msg_c", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", morning, usage))
	// 3 + 1.5 + 0.6, and 0.75 + 0.6 for the two kinds of write.
	if report := costs("-1 6.45 6.45"); *report.Cost != 12.9 || !slices.Equal(report.Unpriced, []string{"claude-sonnet-4-9"}) {
		t.Errorf("the total is %v without %v", *report.Cost, report.Unpriced)
	}
	w.write("prices.toml", "\uFEFF\"Claude-Sonnet-4.9\" = { Input = 1, output = 10.0 }\r\n\r\n[claude-sonnet-4-6]\r\ninput = 0\r\noutput = 0\r\ncache-write = 10\r\n")
	costs("4.3 3 6.45")
	for text, saying := range map[string]string{
		"\n[m]\ninput = 1,5":                   "prices.toml:3",
		"m = { input = 1 }":                    "one for output",
		`m = { input = "$1", output = 1 }`:     `input = "$1"`,
		"m = { input = nan, output = 1 }":      "not a number",
		"m = { input = 1, outptu = 1 }":        `"outptu"`,
		"gpt-5.5 = { input = 1, output = 1 }":  "unless it is quoted",
		"M = { input = 1, output = 1 }\nm = 1": "two prices",
	} {
		w.write("prices.toml", text)
		if _, err := w.try(wire.TokenQuery{}); err == nil || !strings.Contains(err.Error(), saying) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
