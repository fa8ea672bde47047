package tokens_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/store"
)

func TestCases(t *testing.T) {
	cases, err := filepath.Glob("../../fixtures/tokens/*/expected.json")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range cases {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			w, from := newWorld(t), os.DirFS(filepath.Join(filepath.Dir(path), "home"))
			var want struct {
				Client string
				Totals wire.TokenCounts
			}
			text, err := os.ReadFile(path)
			w.must(err)
			w.must(json.Unmarshal(text, &want))
			files := map[string]string{}
			var names []string
			w.must(fs.WalkDir(from, ".", func(name string, _ fs.DirEntry, _ error) error {
				if text, err := fs.ReadFile(from, name); err == nil {
					files[name], names = string(text), append(names, name)
				}
				return nil
			}))
			for _, name := range slices.Backward(names) { // A fork before its parent, and a few bytes at a time.
				for size := 0; size < len(files[name]); size += 300 {
					w.write("."+want.Client+"/"+name, files[name][:min(size+300, len(files[name]))])
					w.report(wire.TokenQuery{})
				}
			}
			w.expect("read as it grew", want.Totals)
			if models := w.report(wire.TokenQuery{By: "model"}); len(models.Rows) != 1 || len(models.Unpriced) > 0 {
				t.Errorf("the models are %+v", models)
			}

			for name, text := range files {
				w.write("säcond login/"+name, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n\r\n"))
			}
			w.env = append(w.env, "CLAUDE_CONFIG_DIR=säcond login", "CODEX_HOME=säcond login")
			w.expect("copied to another home", want.Totals)
			w.must(os.RemoveAll(filepath.Join(w.dir, "."+want.Client)))
			w.Close()
			w.must(os.Rename(w.Home.File("tokens.db"), w.Home.File("kept.db")))
			w.restart()
			w.expect("read at once, with a BOM and CRLF", want.Totals)
			w.must(os.RemoveAll(filepath.Join(w.dir, "säcond login")))
			w.restart()
			w.expect("deleted", want.Totals)
		})
	}
}

func TestAClaudeReplyCountsOnceAtItsLargest(t *testing.T) {
	w := newWorld(t)
	w.write(claudeFile(2), reply("a", "2026-09-03T10:00:00Z", 5), reply("b", "2026-09-03T10:01:00Z", 100))
	w.expect("in a fork", output(105))
	first := replyOf("msg_a", "claude-sonnet-4-6", morning, `"input_tokens":9,"output_tokens":3`)
	w.write(claudeFile(1), first)
	w.expect("once the original is read", wire.TokenCounts{Input: 9, Output: 105})
	w.restart()
	w.write(claudeFile(1), first, reply("a", morning, 40))
	w.expectRows(wire.TokenQuery{}, "2026-09-01=40 2026-09-03=100")
	w.write(claudeFile(1), first, reply("c", morning, 20))
	w.expectRows(wire.TokenQuery{}, "2026-09-01=60 2026-09-03=100")
	w.write(claudeFile(1), reply("d", morning, 1))
	w.expectRows(wire.TokenQuery{}, "2026-09-01=61 2026-09-03=100")
}

func TestOddClaudeRecords(t *testing.T) {
	w := newWorld(t)
	progress := `{"type":"progress","data":{"message":` + strings.TrimSpace(reply("sub", morning, 2)) + "}}\n"
	w.write(claudeFile(1),
		reply("torn", morning, 1000)[:150], "\n\xff\xfe\x00\n[]\n",
		`{"type":"user","toolUseResult":{"usage":{"output_tokens":1000}},"message":{"content":"`+strings.Repeat("x", 1<<20)+`"}}`+"\n",
		strings.Replace(reply("a", morning, 1), "shop", "sh\xffp", 1), progress, progress, reply("negative", morning, -5),
		replyOf("same", "relay", morning, `"input_tokens":1,"output_tokens":4`), replyOf("same", "relay", morning, `"input_tokens":2,"output_tokens":4`),
		replyOf("msg_fast", "opus", "", `"output_tokens":16,"speed":"fast","iterations":[{"type":"message","output_tokens":16},`+
			`{"type":"advisor_message","model":"advisor","output_tokens":32}]`))
	w.write(claudeFile(2))
	w.expectRows(wire.TokenQuery{By: "model"}, "advisor=32 opus-fast=16 relay=8 claude-sonnet-4-6=3")
	w.expectRows(wire.TokenQuery{}, "2026-09-01=59")
}

func TestCodexTotals(t *testing.T) {
	own := `{"type":"token_usage_record","payload":{"thread_id":"` + uuid(2) + `"}}` + "\n"
	parent := header(1, 0) + counted(10, 10) + counted(30, 20)
	replay := counted(10, 10) + counted(30, 20)
	for name, c := range map[string]struct {
		rollouts []string
		want     int
	}{
		"a fall starts again, even with the same figures": {[]string{parent + counted(10, 10) + counted(30, 20)}, 60},
		"a new run may start higher":                      {[]string{parent + counted(50, 50)}, 80},
		"the total covers a lost count":                   {[]string{parent + counted(100, 30)}, 100},
		"the total covers a missing last call":            {[]string{parent + counted(35, 0)}, 35},
		"a full context is no call":                       {[]string{parent + counted(0, 0) + counted(5, 5)}, 35},
		"strangers may have the same figures":             {[]string{parent, header(2, 0) + replay}, 60},
		"an inherited total is not spent again":           {[]string{parent, header(2, 1) + counted(37, 7)}, 37},
		"nor is one that a compaction repeats":            {[]string{parent + counted(30, 0), header(2, 1) + counted(30, 0) + counted(37, 7)}, 37},
		"only the end is replayed":                        {[]string{parent, header(2, 1) + counted(30, 20) + counted(37, 7)}, 37},
		"only leading counts are replays":                 {[]string{parent, header(2, 1) + counted(3, 3) + counted(30, 20)}, 53},
		"siblings may spend alike":                        {[]string{parent, header(2, 1) + replay + counted(37, 7), header(3, 1) + replay + counted(37, 7)}, 44},
		"a call that is marked as the fork's own":         {[]string{parent, header(2, 1) + own + counted(10, 10)}, 40},
		"forks that name each other":                      {[]string{header(1, 2) + replay, header(2, 1) + replay}, 30},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for i, rollout := range c.rollouts {
				w.write(codexFile(i+1), rollout)
			}
			w.expect("read", output(c.want))
			w.must(os.Rename(filepath.Join(w.dir, ".codex/sessions"), filepath.Join(w.dir, ".codex/archived_sessions")))
			w.expect("archived", output(c.want))
		})
	}
}

// Trees of forks are shown in any order and in pieces, and some threads never. Each call that any file has counts once.
func TestForksCountOnceInAnyOrder(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
			type thread struct {
				headers string
				calls   []int
			}
			threads, spent := []thread{{}}, 0
			for id := 1; id <= 7; id++ {
				parent := random.IntN(id)
				from := threads[parent]
				next := thread{header(id, parent) + from.headers, slices.Clone(from.calls[:random.IntN(len(from.calls)+1)])}
				for range random.IntN(4) {
					spent += 100
					next.calls = append(next.calls, spent)
				}
				threads = append(threads, next)
			}
			seen, want := map[int]bool{}, 0
			for _, i := range random.Perm(7)[:5] {
				lines, total := []string{threads[i+1].headers}, 0
				for _, call := range threads[i+1].calls {
					if total += call; !seen[call] {
						seen[call], want = true, want+call
					}
					lines = append(lines, counted(total, call))
				}
				w.write(codexFile(i+1), lines[:1+random.IntN(len(lines))]...)
				w.report(wire.TokenQuery{})
				w.write(codexFile(i+1), lines...)
				w.expect(fmt.Sprintf("with %d of %+v", i+1, threads), output(want))
			}
		})
	}
}

func TestMoreCallsThanABatch(t *testing.T) {
	w := newWorld(t)
	var replies, counts []string
	for i := range 11_000 {
		replies = append(replies, reply(fmt.Sprint(i), morning, 1), reply(fmt.Sprint(i), morning, 2))
	}
	for i := range 600 {
		counts = append(counts, counted(i+1, 1))
	}
	w.write(claudeFile(1), replies...)
	w.write(claudeFile(2), replies...)
	w.write(codexFile(2), append([]string{header(2, 1)}, counts...)...)
	w.write(codexFile(1), append([]string{header(1, 0)}, counts[:550]...)...)
	w.expectRows(wire.TokenQuery{By: "client"}, "claude=22000 codex=600")
}

func TestOtherClients(t *testing.T) {
	w := newWorld(t)
	gemini := `{"id":"a","type":"gemini","model":"g","timestamp":"` + morning + `","tokens":{"input":100,"cached":60,"tool":1,"output":5,"thoughts":2}}`
	w.write(".gemini/tmp/shop/chats/session-1.jsonl", `{"sessionId":"`+uuid(1)+`"}`+"\n", gemini+"\n", gemini+"\n",
		`{"$set":{"messages":[`+strings.Replace(gemini, `"a"`, `"b"`, 1)+"]}}\n")
	w.write(".gemini/tmp/shop/chats/session-2.json", "{\n\"sessionId\": \""+uuid(2)+"\",\n\"messages\": [\n"+gemini+",\n"+strings.Replace(gemini, `"a"`, `"c"`, 1)+"]}")
	pi := `{"type":"message","timestamp":"` + morning + `","message":{"role":"assistant","usage":{"input":1,"output":2,"cacheRead":3,"cacheWrite":4}}}` + "\n"
	w.write(".pi/agent/sessions/--shop--/1_"+uuid(1)+".jsonl", pi)
	w.write(".pi/agent/sessions/--shop--/2_"+uuid(2)+".jsonl", pi, strings.Replace(pi, ":00Z", ":01Z", 1))
	grok, err := os.ReadFile("../../fixtures/samples/grok/updates.jsonl")
	w.must(err)
	w.write(".grok/sessions/shop/"+uuid(1)+"/updates.jsonl", string(grok))
	w.write(".grok/sessions/shop/"+uuid(2)+"/updates.jsonl", string(grok))
	exit := func(id string, requests, input int) string {
		return fmt.Sprintf(`{"type":"session.shutdown","id":%q,"timestamp":%q,"data":{"modelMetrics":{"m":{"requests":{"count":%d},`+
			`"usage":{"inputTokens":%d,"cacheReadTokens":%d,"outputTokens":%[3]d}}}}}`+"\n", id, morning, requests, input, input/2)
	}
	w.write(".copilot/session-state/"+uuid(1)+"/events.jsonl", exit("a", 2, 200), exit("b", 3, 300), exit("c", 1, 100))
	for name, want := range map[string]wire.TokenCounts{
		"gemini": {Input: 123, Output: 21, CacheRead: 180}, "pi": {Input: 2, Output: 4, CacheRead: 6, CacheWrite: 8},
		"grok": {Input: 3600, Output: 60}, "copilot": {Input: 200, Output: 4, CacheRead: 200},
	} {
		if got := w.report(wire.TokenQuery{Client: name}).Totals; got != want {
			t.Errorf("%s has %+v, and not %+v", name, got, want)
		}
	}
}

func TestCountingGoesOnWithNobodyAsking(t *testing.T) {
	w := newWorld(t)
	w.write(claudeFile(1), reply("a", morning, 1))
	w.must(w.Stores.Notice(t.Context(), w.env, w.dir))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var serving sync.WaitGroup
	serving.Go(func() { w.Serve(ctx) })
	db := store.OpenReadOnly(w.Home.File("tokens.db"))
	defer db.Close()
	await := func(want int) {
		for got := 0; got != want && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			got, _, _ = store.One[int](ctx, db, `SELECT sum(output) FROM slots`) // At first there is no table.
		}
	}
	await(1)
	w.write(claudeFile(1), reply("a", morning, 1), reply("b", morning, 2))
	await(3)
	stop()
	serving.Wait()
	w.must(os.Remove(filepath.Join(w.dir, claudeFile(1))))
	w.expect("deleted before anyone asked", output(3))
}
