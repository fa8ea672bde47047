package memory

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/team"
)

// The most characters in each text. Nothing is ever cut to fit.
const (
	maxTitle        = 250
	maxFragmentText = 4000
	maxEvidenceText = 1000
	maxKeyword      = 200
	maxReason       = 1000
	maxSummary      = 4000
	maxRequestID    = 128
)

// textLimit is the most characters in the text of an entry, or 0 for what is not a kind.
func textLimit(kind string) int {
	return map[string]int{wire.Gotcha: 500, wire.Fix: 800, wire.Procedure: 2000}[kind]
}

// TooLongError is a text over its limit, which a curator may try once more to shorten.
type TooLongError struct {
	What          string
	Length, Limit int
}

func (e TooLongError) Error() string {
	return fmt.Sprintf("%s has %d characters, and the limit is %d; shorten it", e.What, e.Length, e.Limit)
}

// texts tidies what is to be stored, and keeps the first reason to refuse it. No reason quotes the text.
type texts struct{ err error }

func (t *texts) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func tidied(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(plain.Text(text), "\uFEFF", ""))
}

func checkLength(what, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return team.Refuse(fault.Refused, "too_long", "%w", TooLongError{what, length, limit})
	}
	return nil
}

func (t *texts) optional(what, text string, limit int) string {
	text = tidied(text)
	if t.fail(checkLength(what, text, limit)); t.err == nil && secret.Holds(text) {
		t.fail(team.Refuse(fault.Refused, "secret_detected", "%s seems to hold a credential, so nothing was stored; name its variable or file, and leave the value out", what))
	}
	return text
}

func (t *texts) required(what, text string, limit int) string {
	if text = t.optional(what, text, limit); text == "" {
		t.fail(team.Invalid("%s is missing", what))
	}
	return text
}

func (t *texts) kind(kind string) string {
	if kind = strings.ToLower(strings.TrimSpace(kind)); textLimit(kind) == 0 {
		t.fail(team.Invalid("the kind must be gotcha (a trap), fix (what solved a problem) or procedure (steps)"))
	}
	return kind
}

// title is one line, with an arrow that may be typed as ->.
func (t *texts) title(title string) string {
	if title = oneLine(title); !strings.Contains(title, "→") {
		title = strings.Replace(title, " -> ", " → ", 1)
	}
	return t.required("the title", title, maxTitle)
}

func oneLine(text string) string { return strings.Join(strings.Fields(plain.Text(text)), " ") }

var (
	link = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:\[[^\]]*\]\()?\b(?:[a-z][a-z0-9+.-]*://|www\.)\S+`)
	})
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]+`) })
	// reference is a sign of a commit, a path, a line or a name from code.
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pN|\pL\p{Lu}|\pL[./_]\pL`) })
)

// evidence must be something that the code can be checked against. A link is not, even with "see" before it.
func (t *texts) evidence(evidence string) string {
	evidence = t.optional("the evidence", evidence, maxEvidenceText)
	rest := link().ReplaceAllString(evidence, "")
	words := len(word().FindAllString(rest, 3))
	if words == 0 || rest != evidence && words < 3 && !reference().MatchString(rest) {
		t.fail(team.Refuse(fault.Usage, "evidence_required", "give a commit, a test, a file and line or an error string as evidence; a link alone is none"))
	}
	return evidence
}
