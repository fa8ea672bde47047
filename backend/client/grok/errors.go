package grok

import (
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

// cause is what Grok prints before the words of its service.
const cause = `^(?:(?:retry|request) failed: |rate limited(?: \(429\))?: )?(?:api error \(status [^)]{1,40}\): )?`

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Marks: "❯◆┃", Quoted: quoted, Rules: []errtext.Rule{
		errtext.Match(client.ClassWall,
			`^(?:(?:retry|request) failed: )?api error \(status 402\b`,
			cause+`(?:subscription:free-usage-exhausted|usage_limit_reached|(?:grok build )?usage balance exhausted)`,
			cause+`you(?:'ve| have)? (?:hit|reached) your (?:free (?:grok build )?usage limit|weekly limit|spending cap)`,
			cause+`you(?:'ve| have) hit the (?:rate|credit) limit for your plan`,
			cause+`you(?:'ve| have) (?:used all of your free queries|run out of credits)`,
		),
		errtext.Match(client.ClassContext, `maximum prompt length|context (?:window|length)|request too large|prompt is too long`),
		errtext.Match(client.ClassAuth,
			`status 401\b|unauthorized|not authenticated|to sign in, open|grok login|(?:incorrect|invalid) api key`,
		),
		errtext.Match(client.ClassTransient, `too_many_requests|-32003\b|service is busy`),
		errtext.Network(),
	}}
})

// quoted knows a prompt and a tool call. A reply has no mark.
func quoted(message, _ string) bool { return strings.IndexAny(message, "❯◆") == 0 }

// ClassifyError implements client.ErrorClassifier.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	return dialect().Classify(text, now)
}
