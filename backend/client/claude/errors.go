package claude

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

const model = `(?P<model>(?:Opus|Sonnet|Haiku|Fable|Mythos)(?: \d[\d.]*)?)`

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Marks: "⎿└●⏺❯>⚠✻✗✘", Quoted: quoted, Rules: []errtext.Rule{
		errtext.Match(client.ClassTransient, `retrying in \d|attempt \d+/\d+|not your usage limit|your rate limit`),
		errtext.Match(client.ClassWarning, `\bnow using\b|your fast limit|fast (?:mode )?limit reached`),
		errtext.Match(client.ClassContext,
			`prompt is too long|input is too long|conversation (?:is )?too long|request.too.large|too many total text bytes`,
			`context (?:window |length )?(?:limit|exceeded|is full|low)|exceeds? (?:the )?(?:model's )?context`,
		),
		errtext.Match(client.ClassOther, `output token|max(?:imum)? turns|(?:size|file|subagent|agent|tool|page) limit`),
		errtext.Match(client.ClassWall,
			`^you(?:'ve| have) (?:hit|reached) your (?:weekly )?`+model+` (?:\w+ )?limit`,
			`^(?:claude )?(?:weekly )?`+model+` (?:(?:weekly |usage )*limit reached|requires usage credits)`,
			`^you(?:'ve| have) (?:hit|reached) your (?:[\w'.-]+ ){0,5}(?:limits?|budget|cap)\b`,
			`^(?:claude (?:ai |code |max |pro )?)?(?:(?:\d+|five|seven)- ?(?:hour|day) |session |daily |weekly |monthly |extra |usage |spend(?:ing)? )*(?:limit|cap) reached`,
			`^you(?:'re| are) out of (?:extra )?usage`,
			`^your org(?:anization)? is out of (?:extra )?usage`,
			`^your (?:seat type doesn't include|usage allocation has been disabled|group's usage limit is set)`,
			`^usage is paused for your org`,
			`^(?:your )?credit balance (?:is )?too low`,
		),
		errtext.Match(client.ClassWarning,
			`^you(?:'ve| have) used \d`,
			`^you're close to`,
			`^approaching\b`,
			`^over \d+% of your`,
		),
		errtext.Match(client.ClassAuth,
			`run /login|claude auth login|not logged in|sign in again|authentication.(?:error|required|failed)|failed to authenticate`,
			`invalid (?:api key|auth token|bearer token|x-api-key)|(?:token|login) (?:has |has been )?(?:expired|revoked)`,
			`(?:error|status)\W{0,3}40[13]\b|disabled organization|organization has (?:been )?disabled|disabled for your org`,
			`does not have access to claude`,
		),
		errtext.Network(),
	}}
})

var (
	toolCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[●⏺] ?[\w:. -]+\(`) })
	// ownLine matches the errors that Claude Code prints under the mark of a reply.
	ownLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[●⏺] ?(?:API Error|Please run /login|Prompt is too long|Credit balance is too low|` +
			`Request timed out|You're out of (?:extra )?usage|You've (?:hit|reached) your [\w'. -]{0,40}limit(?: ·|\.|\n|$)|` +
			`[\w' -]{1,50} · |(?:Claude (?:AI )?usage|Usage) limit reached[.|]|\w+(?: [\d.]+)? requires usage credits\.)`)
	})
)

// quoted knows a prompt, a reply, a tool call and the output under it.
func quoted(message, previous string) bool {
	switch {
	case strings.IndexAny(message, "●⏺") == 0:
		return !ownLine().MatchString(message)
	case strings.IndexAny(message, "⎿└") == 0:
		return toolCall().MatchString(previous)
	}
	return strings.IndexAny(message, "❯>") == 0
}

// ClassifyError implements client.ErrorClassifier.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	failure := dialect().Classify(text, now)
	failure.Model = family(failure.Model)
	return failure
}
