package custom

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

// dialect has the wordings that many services share. It is never given what the model said.
var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Quoted: func(string, string) bool { return false }, Rules: []errtext.Rule{
		errtext.Match(client.ClassOther, `disk quota`),
		errtext.Match(client.ClassWall,
			`(?:usage|daily|weekly|monthly|session|spending|credit)[_\s]limit[_\s](?:(?:has been|was|is) )?(?:reached|exceeded|hit)`,
			`(?:hit|reached|exceeded) (?:your|the) (?:[\w-]+ ){0,2}(?:(?:usage|daily|weekly|monthly|session|spending|credit) limit|quota)`,
			`(?:quota|balance|credits)[_\s](?:(?:has been|was|is) )?(?:exceeded|exhausted|reached)|resource_exhausted`,
			`insufficient[_\s](?:quota|credits?|balance)|out of (?:quota|credits)|credit balance is too low|402 payment required`,
		),
		errtext.Match(client.ClassContext, `context[_\s](?:window|length)|prompt is too long`),
		errtext.Match(client.ClassAuth,
			`(?:error|status|http|code)\W{0,4}401\b|401 unauthorized|not (?:authenticated|logged in|signed in)`,
			`(?:incorrect|invalid|missing)[_\s]api[_\s]key|authentication[_\s](?:failed|error|required)|to sign in, open`,
		),
		errtext.Network(),
	}}
})

// ReadOutput implements client.Headless. It only shows the line, since an envelope may span many: see ReadWhole.
func (c *Client) ReadOutput(_ *client.Result, line []byte, _ time.Time, _ *time.Location) []client.Turn {
	return []client.Turn{{Role: "output", Text: string(line)}}
}

// ReadWhole finds the envelope in the standard output of a run that has exited. It comes before Conclude.
func (c *Client) ReadWhole(result *client.Result, stdout []byte, now time.Time) {
	paths := c.spec.Result
	var chosen, last gjson.Result
	speaks := func(envelope gjson.Result) bool { return dig(envelope, paths.Message).Type == gjson.String }
	for last = range objects(stdout, paths.Format) {
		if !speaks(chosen) || paths.Format == "jsonl" && speaks(last) {
			chosen = last
		}
		result.Conversation.ID = cmp.Or(dig(last, paths.SessionID).String(), result.Conversation.ID)
	}
	if !chosen.Exists() {
		return
	}
	result.Conversation.ID = cmp.Or(dig(chosen, paths.SessionID).String(), result.Conversation.ID)
	result.Message = dig(chosen, paths.Message).Str
	for _, envelope := range []gjson.Result{chosen, last} {
		stop := strings.ToLower(dig(envelope, paths.StopReason).String())
		if strings.Contains(stop, "max_turns") || strings.Contains(stop, "budget") {
			result.Budget = true
		} else if text, failed := errorOf(envelope, stop, paths.Message); failed {
			failure := dialect().Classify(text, now)
			result.Failure = &failure
		}
	}
	result.Finished = speaks(chosen) && result.Failure == nil && !result.Budget
}

// errorOf knows the usual ways in which an envelope says that it is an error.
func errorOf(envelope gjson.Result, stop, messagePath string) (text string, failed bool) {
	if failure := envelope.Get("error"); failure.Str != "" || len(failure.Map()) > 0 {
		return failure.String(), true
	}
	failed = envelope.Get("is_error").Bool() || envelope.Get("error").Bool() ||
		slices.ContainsFunc([]string{stop, envelope.Get("type").Str, envelope.Get("status").Str}, func(word string) bool {
			return strings.HasPrefix(strings.ToLower(word), "error") || strings.EqualFold(word, "failed")
		})
	return cmp.Or(dig(envelope, messagePath).Str, envelope.Get("message").Str, envelope.Raw), failed
}

// dig follows a dotted path, in which nothing but the dot is special.
func dig(value gjson.Result, path string) gjson.Result {
	for key := range strings.SplitSeq(path, ".") {
		value = value.Get(gjson.Escape(key))
	}
	return value
}

// objects yields the JSON objects in an output: for json wherever they start, and for jsonl those that are a line.
func objects(stdout []byte, format string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if format == "jsonl" {
			for line := range bytes.Lines(stdout) {
				if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("{")) && json.Valid(line) && !yield(gjson.ParseBytes(line)) {
					return
				}
			}
		}
		for start := bytes.IndexByte(stdout, '{'); format == "json" && start >= 0; start = bytes.IndexByte(stdout, '{') {
			var object json.RawMessage
			err := json.NewDecoder(bytes.NewReader(stdout[start:])).Decode(&object)
			if syntax, is := errors.AsType[*json.SyntaxError](err); is {
				stdout = stdout[start+max(int(syntax.Offset)-1, 1):] // Going on from the fault keeps this linear.
			} else if stdout = stdout[start+len(object):]; err != nil || !yield(gjson.ParseBytes(object)) {
				return
			}
		}
	}
}

// Conclude implements client.Headless.
func (c *Client) Conclude(result *client.Result, _ client.JobRequest, exitCode int, stderr string, now time.Time) {
	if result.Finished = result.Finished && exitCode == 0; result.Finished || result.Budget {
		return
	}
	failure := dialect().Classify(stderr, now)
	// A program that exits with 0 has got over any passing error that it mentioned.
	decisive := failure.Class == client.ClassWall || failure.Class == client.ClassAuth || exitCode != 0 && failure.Class != client.ClassOther
	if result.Failure == nil && (decisive || exitCode != 0) || decisive && result.Failure.Class == client.ClassOther {
		result.Failure = &failure
	}
}
