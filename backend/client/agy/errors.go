package agy

import (
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Marks: ">⚠", Quoted: quoted, Rules: []errtext.Rule{
		errtext.Match(client.ClassTransient, `per.minute|no capacity available|capacity.exhausted|retrying in \d`),
		errtext.Match(client.ClassWall,
			`RESOURCE_EXHAUSTED \(code 429\): [^"]{0,120}?(?:quota (?:reached|exhausted|exceeded|will reset)|resets in \d)`,
			`^(?:individual |model )?quota (?:reached|exhausted|exceeded)`,
			`^you(?:'re| are|'ve| have)(?: run)? out of quota`,
			`^you(?:'ve| have) exhausted your (?:\w+ ){0,2}(?:quota|capacity)`,
			`^[^"\n]{0,80}\b(?:quota|limit)\b[^"\n]{0,80}\bit resets in \d`,
		),
		errtext.Match(client.ClassContext, `input token count.*exceeds|exceeds? the (?:maximum|context)|prompt is too long`),
		errtext.Match(client.ClassAuth, `not logged into antigravity|UNAUTHENTICATED|\(code 401\)`),
		errtext.Match(client.ClassTransient, `RESOURCE_EXHAUSTED|UNAVAILABLE|DEADLINE_EXCEEDED`),
		errtext.Network(),
	}}
})

// quoted knows a prompt. A reply has no mark.
func quoted(message, _ string) bool { return strings.HasPrefix(message, ">") }

// ClassifyError implements client.ErrorClassifier.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	return dialect().Classify(text, now)
}
