package codex

import (
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Marks: "■⚠🖐✗•◦›▌└", Quoted: quoted, Rules: []errtext.Rule{
		errtext.Match(client.ClassTransient, `^reconnecting\b|retrying \d+/\d+`),
		errtext.Match(client.ClassWall,
			`^you(?:'ve| have) (?:hit|reached) your usage limit for (?P<model>[^"]{1,60}?)\. (?:switch|try)`,
			`^you(?:'ve| have)? (?:hit|reached) your (?:[\w'-]+ ){0,3}(?:usage limit|spend cap|weekly limit)`,
			`^(?:the )?usage limit (?:has been )?reached`,
			`"(?:type|code)": ?"(?:usage_limit_reached|insufficient_quota)"`,
			`^(?:your workspace is|you're|you are) out of credits`,
			`^quota exceeded`,
			`^you exceeded your current quota`,
			`^to use codex with your chatgpt plan`,
		),
		errtext.Match(client.ClassWarning,
			`^heads up\b`,
			`^approaching rate limits`,
			`^you(?:'ve| have) used (?:over )?\d`,
			`limit: (?:only )?<?\d+% left`,
		),
		errtext.Match(client.ClassContext,
			`ran out of room|context.(?:window|length).exceeded|exceeds the context window|maximum context length`,
		),
		errtext.Match(client.ClassAuth,
			`(?:status|error|http)\W{0,3}401\b|unauthorized|could not be refreshed|(?:sign|log)(?:ing)? in again|not logged in`,
			`(?:incorrect|invalid).api.key|missing environment variable|token.(?:is |has )?(?:expired|revoked|invalidated)`,
		),
		errtext.Match(client.ClassTransient,
			`exceeded retry limit|stream (?:disconnected|error)|capacity (?:is )?unavailable|error while reading the server`,
		),
		errtext.Network(),
	}}
})

// quoted knows a prompt, a reply, a command and the output under it. A retry shares the mark of a reply.
func quoted(message, previous string) bool {
	if strings.HasPrefix(message, "└") && previous != "" {
		return quoted(previous, "")
	}
	return strings.IndexAny(message, "•◦›▌") == 0 && !strings.HasPrefix(strings.TrimLeft(message, "•◦ "), "Reconnecting")
}

// ClassifyError implements client.ErrorClassifier.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	failure := dialect().Classify(text, now)
	failure.Model = modelWord(failure.Model)
	return failure
}
