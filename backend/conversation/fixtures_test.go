package conversation_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"belay/backend/api"
	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
)

func TestF1AMalformedLineIsMarkedInItsPlace(t *testing.T) {
	w := newWorld(t)
	w.put("pi:a", piChat("a", "b"), "{oops\n", "[1]\n", pi("c", "b", "user", "c"), `{"id":"d",`+"\n", pi("e", "d", "user", "e"))
	w.shows("pi:a", "> a|b|[malformed]|[malformed]|> c|[malformed]|> e")
	if page := w.page("pi:a", wire.PageQuery{}); len(page.Branches) != 0 || !strings.HasSuffix(page.Parts[2].Text, "\n{oops") {
		t.Errorf("got %+v", page)
	}
}

func TestF2ATruncatedLastLineIsIncomplete(t *testing.T) {
	w := newWorld(t)
	line := pi("c", "b", "user", "c")
	path := w.put("pi:a", piChat("a", "b"), line[:30])
	w.shows("pi:a", "> a|b|[incomplete]")
	w.add(path, line[30:len(line)-1])
	w.shows("pi:a", "> a|b|> c")
	w.add(path, "\n", pi("d", "c", "assistant", "d"))
	w.shows("pi:a", "> a|b|> c|d")
}

func TestF3AReplacedFileRefusesOldCursors(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a", "b", "c"))
	page := w.page("pi:a", wire.PageQuery{Limit: 1})
	w.must(os.Rename(w.put("pi:twin", piChat("a", "b", "c")), path))
	w.refuses(fault.Reconcile, "replaced", "pi:a", page.Before)
	w.shows("pi:a", "> a|b|> c")
	page = w.page("pi:a", wire.PageQuery{Limit: 1})
	w.must(os.Remove(path))
	w.refuses(fault.Reconcile, "removed", "pi:a", page.Before)
}

func TestF4ARewriteInPlaceRefusesOldCursors(t *testing.T) {
	w := newWorld(t)
	filler := `{"type":"custom","data":"` + strings.Repeat("x", 20_000) + `"}` + "\n"
	text := func(middle string) string {
		return filler + piChat("a", "b", "e", "f") + pi("c", "f", "user", middle) + filler + pi("d", "c", "assistant", "d")
	}
	for name, rewritten := range map[string]string{"same size": text("C"), "longer": text("C") + filler, "shorter": piChat("a", "b")} {
		id := "pi:" + name
		w.put(id, text("c"))
		page := w.page(id, wire.PageQuery{From: "start", Limit: 1})
		w.put(id, rewritten)
		_, err := w.try(id, wire.PageQuery{Cursor: *page.After, Limit: 1}) // It does not reach the record that changed.
		if fault.KindOf(err) != fault.Reconcile {
			t.Errorf("%s: %v", name, err)
		}
	}
	// With its size and time kept, it is found out when the record is read.
	path := w.put("pi:a", text("c"))
	w.must(os.Chtimes(path, instant(0), instant(0)))
	page := w.page("pi:a", wire.PageQuery{From: "start", Limit: 1})
	w.must(os.Chtimes(w.put("pi:a", text("C")), instant(0), instant(0)))
	w.refuses(fault.Reconcile, "replaced", "pi:a", page.After)
	w.shows("pi:a", "> a|b|> e|f|> C|d")
}

func TestF5GrowthIsCutAtThePinnedLength(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a", "b", "c"))
	first := w.page("pi:a", wire.PageQuery{From: "start", Limit: 1})
	w.add(path, pi("d", "c", "assistant", "d"))
	second := w.page("pi:a", wire.PageQuery{Cursor: *first.After})
	w.equal(second.Parts, "b|> c")

	written := make(chan error)
	go func() {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		for i := 0; i < 300 && err == nil; i++ {
			_, err = file.WriteString(`{"type":"message","message":{"role":"user","content":"more"}}` + "\n")
		}
		_ = file.Close()
		written <- err
	}()
	for range 50 {
		page, err := w.Page(w.ctx, w.subject("pi:a"), wire.PageQuery{Cursor: *first.After})
		w.must(err)
		w.equal(page.Parts, "b|> c")
	}
	w.must(<-written)
	if got := len(w.all("pi:a", 100)); got != 304 {
		t.Errorf("opened again, it has %d parts", got)
	}
}

func TestF6UnknownForeignAndExpiredCursorsAreRefused(t *testing.T) {
	w := newWorld(t)
	now := time.Now()
	w.Now = func() time.Time { return now }
	w.put("pi:a", piChat("a", "b", "c"), pi("x", "b", "user", "x"))
	w.put("pi:b", piChat("a", "b", "c"))
	page := w.page("pi:a", wire.PageQuery{Limit: 1})
	other := w.page("pi:b", wire.PageQuery{Limit: 1})
	payload, _, _ := strings.Cut(*page.Before, ".")
	_, signature, _ := strings.Cut(*other.Before, ".")
	w.refuses(fault.Reconcile, "does not know", "pi:a", new("nonsense"))
	w.refuses(fault.Reconcile, "does not know", "pi:a", new(payload+"."+signature))
	w.refuses(fault.Reconcile, "another view", "pi:a", page.Follow)
	w.refuses(fault.Reconcile, "another view", "pi:b", page.Before)
	w.refuses(fault.Reconcile, "another view", "thread", page.Before)
	w.refuses(fault.Reconcile, "another view", "pi:a@"+page.Branches[1].ID, page.Before)
	if got := w.followFrom("pi:a", *page.Before)().Reconcile; got == nil || got.Reason != "foreign" {
		t.Errorf("a page's cursor on a stream: %+v", got)
	}
	if _, err := w.Page(event.WithActor(w.ctx, event.AgentActor("shop")), w.subject("pi:a"), wire.PageQuery{Cursor: *page.Before}); fault.KindOf(err) != fault.Reconcile {
		t.Errorf("another actor: %v", err)
	}
	w.equal(w.page("pi:a", wire.PageQuery{Cursor: *page.Before}).Parts, "> a|b")
	now = now.Add(25 * time.Hour)
	w.refuses(fault.Reconcile, "over a day", "pi:a", page.Before)
}

func TestF7LinksAreRefused(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a"))
	w.must(os.Symlink("a.jsonl", filepath.Join(filepath.Dir(path), "link.jsonl")))
	w.must(os.Symlink("pi", filepath.Join(w.dir, "linked")))
	for _, path := range []string{"pi/link.jsonl", "linked/a.jsonl"} {
		w.list("pi:link", path)
		w.refuses(fault.Refused, "is a link", "pi:link", nil)
	}
}

func TestF8AFileSwappedForALinkIsRefused(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a", "b"))
	page := w.page("pi:a", wire.PageQuery{Limit: 1})
	w.must(os.Rename(path, path+".moved"))
	w.must(os.Symlink("a.jsonl.moved", path))
	w.refuses(fault.Refused, "is a link", "pi:a", nil)
	w.refuses(fault.Reconcile, "replaced", "pi:a", page.Before)
}

// An agent reports only an id, and a path comes only from the index.
func TestF9APathOutsideTheHomeIsRefused(t *testing.T) {
	w := newWorld(t)
	w.put("pi:a", piChat("a"))
	outside := w.putAt("pi:out", "../outside.jsonl", piChat("private"))
	for _, path := range []string{"../outside.jsonl", "pi/../../outside.jsonl", outside} {
		w.list("pi:out", path)
		w.refuses(fault.Refused, "not read", "pi:out", nil)
	}
	w.refuses(fault.NotFound, "no conversation", outside, nil)
	w.stints = append(w.stints, stint("pi:out", 0, ""), stint("pi:a", 1, "hand-off"))
	w.shows("thread", "[unavailable]|[hand-off]|> a")
}

// Every project is listed, so another's is refused only while the index has the file under the wrong one.
func TestF10AHeaderThatDisagreesWithTheIndexIsRefused(t *testing.T) {
	w := newWorld(t)
	w.put("pi:a", strings.Replace(piChat("a"), "/shop", "/bank", 1))
	w.refuses(fault.Refused, "belay history refresh", "pi:a", nil)
	listed := w.located["pi:a"]
	listed.Dir = "/home/dev/bank"
	w.located["pi:a"] = listed
	w.shows("pi:a", "> a")
}

func TestF11AForkIsMarkedAndItsParentIsNotRead(t *testing.T) {
	w := newWorld(t)
	parent := w.putAt("pi:parent", "../parent.jsonl", piChat("private"))
	w.put("pi:a", strings.Replace(piChat("a", "b"), `"cwd"`, `"parentSession":`+quote(parent)+`,"cwd"`, 1))
	w.shows("pi:a", "[forked]|> a|b")
}

func TestF12BranchesAreNotMerged(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a", "b", "c", "d"), pi("x", "b", "user", "x"), pi("y", "x", "assistant", "y"))
	w.shows("pi:a", "> a|b|> x|y")
	branches := w.page("pi:a", wire.PageQuery{}).Branches
	if len(branches) != 2 || !branches[0].Default || branches[0].Title != "x" || branches[1].Default || branches[1].Title != "c" {
		t.Fatalf("got %+v", branches)
	}
	w.shows("pi:a@"+branches[1].ID, "> a|b|> c|d")
	w.add(path, pi("e", "d", "user", "e"))
	w.shows("pi:a", "> a|b|> c|d|> e")
	w.shows("pi:a@"+branches[1].ID, "> a|b|> c|d|> e")
	w.shows("pi:a@"+branches[0].ID, "> a|b|> x|y")
	w.add(path, pi("z", "", "user", "z"))
	w.shows("pi:a", "> z")
	w.refuses(fault.NotFound, "no branch", "pi:a@nope", nil)
}

func TestF13CompactionIsMarkedAndNothingIsLost(t *testing.T) {
	w := newWorld(t)
	w.put("pi:a", piChat("a", "b"), `{"type":"compaction","id":"k","parentId":"b","summary":"So far","firstKeptEntryId":"b"}`+"\n", pi("c", "k", "user", "c"))
	parts := w.all("pi:a", 3)
	if w.equal(parts, "> a|b|[compaction]|> c"); !strings.HasSuffix(parts[2].Text, "\nSo far") {
		t.Errorf("the summary is %q", parts[2].Text)
	}
}

func TestF14LongTextsContinueAndPagesAreCappedInBytes(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("🧗世", 262144*5) + "end"
	w.put("pi:a", piHeader, pi("a", "", "assistant", long))
	page := w.page("pi:a", wire.PageQuery{From: "start"})
	encoded, err := json.Marshal(page)
	if w.must(err); len(encoded) > 8<<20 || len(encoded) < 7<<20 || page.After == nil {
		t.Errorf("the first page has %d bytes", len(encoded))
	}
	parts := w.all("pi:a", 100)
	for _, part := range parts[:len(parts)-1] {
		if count := utf8.RuneCountInString(part.Text); count != 262144 || !utf8.ValidString(part.Text) {
			t.Errorf("a part has %d characters", count)
		}
	}
	if len(parts) != 11 || brief(parts) != long {
		t.Errorf("%d parts do not make the text", len(parts))
	}
}

func TestF15AClientWithNoTranscriptIsRefused(t *testing.T) {
	w := newWorld(t)
	w.put("agy:a", piChat("a"))
	w.refuses(fault.Refused, "keeps no transcript", "agy:a", nil)
}

func TestF16AForeignHostOrOriginIsRefusedOnEveryRoute(t *testing.T) {
	w := newWorld(t)
	w.put("pi:a", piChat("a"))
	handler := (&api.Server{OwnerToken: "owner", Reader: w.Service}).Handler()
	ask := func(host, origin, path string) (*httptest.ResponseRecorder, string) {
		request, answer := httptest.NewRequestWithContext(w.ctx, http.MethodGet, "http://"+host+wire.Prefix+path, nil), httptest.NewRecorder()
		request.Header = http.Header{"Authorization": {"Bearer owner"}, "Origin": {origin}}
		handler.ServeHTTP(answer, request)
		body, _ := io.ReadAll(answer.Body)
		return answer, string(body)
	}
	const own = "127.0.0.1:1"
	for _, path := range []string{"/history", "/conversations/pi:a/page", "/conversations/pi:a/stream", "/agents/a/thread", "/agents/a/thread/stream"} {
		for host, origin := range map[string]string{"board.example:1": "", own: "http://board.example"} {
			if answer, _ := ask(host, origin, path); answer.Code != http.StatusForbidden || answer.Header().Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s from %s %s: %d", path, host, origin, answer.Code)
			}
		}
	}
	answer, body := ask(own, "http://"+own, "/conversations/pi:a/page")
	if h := answer.Header(); answer.Code != http.StatusOK || h.Get("Content-Type") != "application/json" || h.Get("Cache-Control") != "no-store" || h.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("the board's own request: %d %v %s", answer.Code, h, body)
	}
	if answer, body = ask(own, "", "/conversations/pi:a/page?cursor=old"); answer.Code != http.StatusConflict || !strings.Contains(body, `"kind":"reconcile"`) {
		t.Errorf("an unknown cursor: %d %s", answer.Code, body)
	}
}

// Every page of every test is checked in this way too.
func TestF17ReadingAndFollowingWriteNothing(t *testing.T) {
	w := newWorld(t)
	// Pi itself would migrate this first version of its format.
	path := w.put("pi:a", `{"type":"session","id":"s"}`+"\n", `{"type":"message","message":{"role":"user","content":"a"}}`+"\n")
	cursor := *w.page("pi:a", wire.PageQuery{}).Follow
	w.add(path, `{"type":"message","message":{"role":"assistant","content":"b"}}`+"\n", "{torn")
	before := w.fingerprints()
	w.equal(w.followFrom("pi:a", cursor)().Parts, "b|[incomplete]")
	if w.shows("pi:a", "> a|b|[incomplete]"); len(before) != 3 || !sameFiles(before, w.fingerprints()) {
		t.Error("the store changed")
	}
}
