package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/fixtures/rig"
)

// limited is a daemon with an agent shop, and members ada and bob in a room that has memory.
type limited struct {
	*rig.Rig
	url, owner, ada, adasFile string
}

// A limitProbe brings so much of a thing, and returns the refusal.
type limitProbe func(n int) error

// prose is n characters that hold no secret, and end in no space.
func prose(n int) string { return strings.Repeat("ab ", n/3+1)[:n-1] + "." }

func word(n int) string { return strings.Repeat("x", n) }

func padded(text string, n int) string { return strings.Repeat(" ", n-len(text)) + text }

func numbered(format string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprintf(format, i))
	}
	return list
}

func (l limited) piped(input string, args ...string) error {
	cmd := l.Command(args...)
	cmd.Stdin = strings.NewReader(input)
	if result := l.Finish(cmd); result.Code != 0 {
		return errors.New(result.Stderr)
	}
	return nil
}

func (l limited) belay(args ...string) error { return l.piped("", args...) }

func (l limited) request(token, method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(l.T.Context(), method, l.url+wire.Prefix+path, strings.NewReader(body))
	l.Must(err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	if len(body) > 1<<20 { // Or the refusal races with the sending.
		request.Header.Set("Expect", "100-continue")
	}
	answer, err := http.DefaultClient.Do(request)
	l.Must(err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if l.Must(err); answer.StatusCode >= http.StatusBadRequest {
		return "", errors.New(gjson.GetBytes(text, "detail").Str)
	}
	return string(text), nil
}

func (l limited) api(method, path, body string) error {
	_, err := l.request(l.owner, method, path, body)
	return err
}

func (l limited) call(operation string, input fields) (string, error) {
	return l.request(l.ada, "POST", "/team/call/"+operation, encode(input))
}

func (l limited) tool(operation string, input fields) error {
	_, err := l.call(operation, input)
	return err
}

// letter is a good message to bob, with some fields of its own.
func letter(own fields) fields {
	input := fields{"to": "bob", "content": "Hello", "client_request_id": fmt.Sprint(time.Now().UnixNano())}
	maps.Copy(input, own)
	return input
}

// oneMore is the probe of a count, for things that stay: it adds them until there are n.
func oneMore(add func(i int) error) limitProbe {
	added := 0
	return func(n int) error {
		for ; added < n; added++ {
			if err := add(added); err != nil {
				return err
			}
		}
		return nil
	}
}

// stored counts what a refusal must not add to.
func (l limited) stored() (counts []int64) {
	for _, path := range []string{"/agents", "/cards", "/messages"} {
		list, err := l.request(l.owner, "GET", path, "")
		l.Must(err)
		counts = append(counts, cmp.Or(gjson.Get(list, "#").Int(), gjson.Get(list, "cards.#").Int()))
	}
	return counts
}

func TestEachLimitAcceptsItsFigureAndRefusesOneMore(t *testing.T) {
	t.Parallel()
	l := limited{Rig: rig.New(t)}
	l.Env = l.Env.With("BELAY_MAILBOX_SENDS_PER_MINUTE=1000", "BELAY_MEMORY_AUTO=false")
	path, ada := credentialOf(l.Rig, "ada")
	l.url, l.owner = strings.TrimSuffix(*rig.JSON[wire.Status](l.Rig, "status").URL, "/"), strings.TrimSpace(l.Run("token"))
	l.ada, l.adasFile = ada.Token, path
	l.Run("team", "add", "bob")
	l.Run("run", "--detach", "--name", "shop", "--", "true")
	l.Run("room", "create", "crew", "ada", "bob")
	l.Run("memory", "on", "--room", "crew")
	l.Run("trust")

	rows, probes := statedLimits(t), l.probes()
	for _, what := range slices.Sorted(maps.Keys(probes)) {
		if len(rows[what].figures) != 1 {
			t.Errorf("the page has no one figure for %s", what)
			continue
		}
		limit := rows[what].figures[0]
		if err := probes[what](limit); err != nil {
			t.Errorf("%s: %d is refused: %.300s", what, limit, err)
		}
		before := l.stored()
		named := regexp.MustCompile(fmt.Sprintf(`(?:\b|x)(?:%d(?:\b|x)|%d Ki?B|%d Mi?B)`, limit, limit>>10, limit>>20))
		if err := probes[what](limit + 1); err == nil || !named.MatchString(strings.ReplaceAll(err.Error(), ",", "")) {
			t.Errorf("%s: %d gives %.300v, which does not name the limit", what, limit+1, err)
		} else if after := l.stored(); !slices.Equal(before, after) {
			t.Errorf("%s: the refusal turned %v agents, cards and messages into %v", what, before, after)
		}
	}
}

// Such a line would overflow the stack of a parser that had no limit, which ends a Go program at each start.
func TestATranscriptLinePastTheNestingLimitIsSkipped(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	record := func(id, more string) string {
		return `{"type":"assistant","uuid":"` + id + `","timestamp":"2026-09-01T10:00:00Z","cwd":"/shop","message":{"id":"` + id +
			`","model":"m","content":"Said ` + id + `","usage":{"output_tokens":7}}` + more + "}\n"
	}
	const depth, id = 12 << 20, "11111111-1111-4111-8111-111111111111"
	deep := `,"deep":` + strings.Repeat("[", depth) + strings.Repeat("]", depth)
	r.Write(filepath.Join(r.Home, ".claude", "projects", "-shop", id+".jsonl"), record("one", "")+record("two", deep)+record("three", ""))
	if got := gjson.Get(r.Run("tokens", "--json"), "totals.output").Int(); got != 14 {
		t.Errorf("%d tokens are counted, want those of the two other lines", got)
	}
	r.Contains("the search", r.Run("history", "--all", "--search", "three", "--json"), id)
}

func TestAMailboxAtItsLimitRefusesOneMore(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	limit := statedLimits(t)["Messages waiting for one agent"].figures[0]
	r.Run("run", "--detach", "--name", "shop", "--", "true")
	r.Run("send", "shop", "First", "--delay", "3600")
	r.Run("down")
	db, err := store.Open(t.Context(), r.State.Database())
	r.Must(err)
	r.Must(db.Write(t.Context(), func(tx *store.Tx) error {
		const columns = `recipient, sender, body, manner, urgent, supersedes, status, reason, detail, attempt, escalated, created_at, not_before`
		tx.Exec(t.Context(), `WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
			INSERT INTO messages (`+columns+`) SELECT `+columns+` FROM messages, copies`, limit-2)
		return nil
	}))
	r.Must(db.Close())
	r.Run("send", "shop", "Last")
	r.Refuses(3, fmt.Sprint(limit, " messages are already waiting"), "send", "shop", "One more")
}
