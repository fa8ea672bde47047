package gemini

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
)

// longestRetry is the longest wait that Gemini CLI sits out by itself.
const longestRetry = 5 * time.Minute

// lead is what Gemini CLI puts before the server's words.
const lead = `^(?:\[API Error: |\w+Error: |got status: [\w ]+\. )*`

// model is a family, or a model's id.
const model = `(?:all (?P<model>\w+) models|(?P<model>[a-z][\w.-]*\w))`

var dialect = sync.OnceValue(func() errtext.Dialect {
	return errtext.Dialect{
		Marks:  "✦>✕ℹ⚠⚡",
		Quoted: func(message, _ string) bool { return strings.IndexAny(message, "✦>") == 0 },
		Rules: []errtext.Rule{
			errtext.Match(client.ClassTransient, `^attempt \d+ failed`, `retrying (?:after|in|with)\b`),
			errtext.Match(client.ClassWarning, `^(?:automatically )?switch(?:ed|ing) (?:to|from) `),
			errtext.Match(client.ClassContext,
				`input token count.*exceeds|exceeds? the (?:remaining )?context window|context window (?:is full|limit)|token limit exceeded`,
			),
			errtext.Match(client.ClassWall,
				`^usage limit reached for `+model,
				`^we are currently experiencing high demand for `+model+`.*access resets at`,
				lead+`you have reached your daily (?P<model>[\w.-]+) quota`,
				lead+`you have exhausted your daily quota`,
				lead+`quota exceeded for (?:quota )?metric.{0,200}(?:per.?day|limit: 0\b)`,
				lead+`you exceeded your current quota.*(?:per.?day|limit: 0\b)`,
			),
			errtext.Match(client.ClassTransient, `per.?minute|no capacity available|capacity.(?:exhausted|exceeded)`),
			errtext.Match(client.ClassWall,
				lead+`you have exhausted your (?:capacity|quota)`,
				lead+`(?:individual |daily )?quota (?:exhausted|reached)`,
				lead+`you exceeded your current quota`,
				lead+`(?:your prepayment credits are depleted|your [\w ]{1,20} has exceeded its (?:monthly )?spending cap|insufficient (?:ai )?credits)`,
			),
			errtext.Match(client.ClassAuth,
				`api.key.(?:not valid|invalid|expired)|unauthenticated|invalid authentication credentials|invalid_grant|permission.denied`,
				`failed to (?:sign|log) ?in|(?:error|status|code)\W{0,4}40[13]\b|must specify the GEMINI_API_KEY|please set an auth method`,
			),
			errtext.Match(client.ClassTransient, `resource.(?:has been )?exhausted|unavailable|please retry in`),
			errtext.Network(),
		},
	}
})

var retryAfter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bretry (in|after)\b`) })

// ClassifyError implements client.ErrorClassifier. A pause of seconds is worded as a wall is, so its length decides.
func (Client) ClassifyError(text string, now time.Time) client.Failure {
	failure := dialect().Classify(text, now)
	if failure.Class != client.ClassWall {
		return failure
	}
	failure.Model = strings.ToLower(failure.Model)
	if failure.ResetsAt.IsZero() {
		failure.ResetsAt = errtext.ResetTime(retryAfter().ReplaceAllString(failure.Text, "resets $1"), now)
	}
	if failure.ResetsAt.IsZero() || failure.ResetsAt.Sub(now) > longestRetry {
		return failure
	}
	switch words := strings.ToLower(failure.Text); {
	case strings.Contains(words, "usage limit reached"), strings.Contains(words, "quota exhausted"):
		return failure // Gemini CLI has stopped, however near the reset.
	case lasting().MatchString(words):
		failure.ResetsAt = time.Time{} // The server's advice on when to retry is not the end of the day.
		return failure
	}
	return client.Failure{Class: client.ClassTransient, Text: failure.Text}
}

var lasting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`per.?day|daily|limit: 0\b`) })
