package pi

import (
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

// lead is what Pi puts before its provider's words.
const lead = `^(?:(?:Auto-compaction|Compaction|Retry) failed(?: after \d+ attempts?)?: |Codex error: |\d{3} |\w+: )*`

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{Quoted: func(_, _ string) bool { return false }, Rules: []errtext.Rule{
		errtext.Match(client.ClassTransient, `Retrying \(\d+/\d+\)`, `not your usage limit|per.?minute`),
		errtext.Match(client.ClassContext,
			`prompt (?:is )?too long|input is too long|request.too.large|context.(?:length|window).exceeded|context overflow`,
			`exceeds the (?:available )?context|maximum (?:context|prompt) length|input token count.*exceeds|reduce the length of the messages`,
			`context window exceeds limit|exceeded model token limit|prompt token count of \d+ exceeds`,
		),
		errtext.Match(client.ClassWall,
			// Pi words any 429 from ChatGPT like this. Only a real limit has a plan or a time.
			lead+`you(?:'ve| have) hit your chatgpt usage limit(?: \(\w+ plan\)|\. try again)`,
			lead+`(?:the )?(?:[\w-]+ ){0,2}usage limit (?:has been |was )?(?:reached|exceeded)`,
			lead+`you(?:'ve| have)? (?:hit|reached|exceeded|exhausted) your (?:specified api |daily |weekly |monthly |session |current |copilot )*(?:usage limit|quota|limit\b)`,
			lead+`you(?:'re| are) out of (?:extra )?usage`,
			lead+`(?:your )?credit balance is too low`,
			lead+`(?:insufficient (?:credits|balance)|quota exceeded\.?$|(?:weekly|monthly)[\w/ ]* limit exhausted)`,
			`"(?:type|code)": ?"(?:usage_limit_reached|insufficient_quota|quota_exceeded)"`,
			`quotaId\W{1,8}\w*PerDay`,
		),
		errtext.Match(client.ClassTransient, lead+`you have hit your chatgpt usage limit`),
		errtext.Match(client.ClassAuth,
			lead+`40[13]\b`,
			`no api key (?:found|for)|authentication.(?:error|failed)|(?:invalid|incorrect) (?:x-)?api.key|api key not valid`,
			`(?:token|credentials) (?:has |have |may have )?(?:expired|been revoked)|no models available|use /login`,
		),
		errtext.Match(client.ClassTransient,
			lead+`(?:408|429|5\d\d)\b`,
			`provider.?returned.?error|(?:server|internal).?error|websocket.?(?:closed|error)|other side closed`,
			`upstream.?connect|\bterminated\b|retry delay`,
		),
		errtext.Network(),
	}}
})

// ClassifyError implements client.ErrorClassifier.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	failure := dialect().Classify(text, now)
	// Google words a pause of seconds as it does a spent quota.
	if failure.Class == client.ClassWall && strings.Contains(text, "Please retry in") && !strings.Contains(text, "PerDay") {
		return client.Failure{Class: client.ClassTransient, Text: failure.Text}
	}
	return failure
}
