// Package errtext classifies what clients print when something goes wrong, and reads reset times out of it.
package errtext

import (
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/client"
)

// Rule gives a class to the messages that match a pattern.
type Rule struct {
	class   client.Class
	pattern *regexp.Regexp
}

// lead is what may stand between the start of a line and the client's own words.
const lead = `^(?:\[[^\]\n]{0,40}\] )*(?:(?:api |codex |claude |stream )?error(?: (?:running|during) (?:[a-z]+ ?){1,4})?: (?:\d{3} )?)*`

// Match makes a rule from regular expressions, any of which may match. Case is ignored, a space also matches a line
// break, and a leading ^ means the start of a line or of a JSON error's message. A group named model is the one model
// that a wall closes.
func Match(class client.Class, patterns ...string) Rule {
	for i, pattern := range patterns {
		if rest, anchored := strings.CutPrefix(pattern, "^"); anchored {
			patterns[i] = `(?:` + lead + `|\{[^\n]*"(?:message|result)": ?")(?:` + rest + `)`
		}
	}
	return Rule{class, regexp.MustCompile(`(?ims)` + spaced(strings.Join(patterns, "|")))}
}

func spaced(pattern string) string { return strings.ReplaceAll(pattern, " ", `\s`) }

// Dialect is how one client words its errors.
type Dialect struct {
	// Marks are the glyphs that start a message on its screen.
	Marks string
	// Quoted reports whether a message, with its mark, is someone's speech or a tool's output.
	Quoted func(message, previous string) bool
	// Rules are tried in order.
	Rules []Rule
}

// textLimit bounds the work on one text. A client's error is the last thing that it prints.
const textLimit = 16 << 10

// Classify judges a text of one or more messages: a wall if any is one, or else by the last that has a class.
func (d Dialect) Classify(text string, now time.Time) client.Failure {
	failure := client.Failure{Class: client.ClassOther, Text: strings.TrimSpace(ansi.Strip(text))}
	messages := d.split(failure.Text[max(0, len(failure.Text)-textLimit):])
	previous := ""
	for i, message := range messages {
		quoted := d.Quoted(message, previous)
		previous = message
		if quoted {
			continue
		}
		class, model := d.match(strings.TrimLeft(message, d.Marks+" "))
		if class == client.ClassWall {
			failure.Class, failure.Model = class, model
			failure.ResetsAt = ResetTime(strings.Join(messages[i:], "\n"), now)
			break
		}
		if class != client.ClassOther {
			failure.Class = class
		}
	}
	return failure
}

func (d Dialect) match(message string) (class client.Class, model string) {
	for _, rule := range d.Rules {
		if groups := find(rule.pattern, message); groups != nil {
			return rule.class, strings.Join(strings.Fields(groups["model"]), " ")
		}
	}
	return client.ClassOther, ""
}

// find returns the named groups of the first match, or nil.
func find(pattern *regexp.Regexp, text string) map[string]string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && match[i] != "" {
			groups[name] = match[i]
		}
	}
	return groups
}

// split starts a message at each mark, and evens out spaces, apostrophes and frames.
func (d Dialect) split(text string) []string {
	plain := strings.NewReplacer(
		"’", "'", "‘", "'", "ʼ", "'", `\u2019`, "'", "‑", "-", "∙", "·", `\u00b7`, "·",
		"│", " ", "\ufeff", "", "\ufe0f", "", "\u200b", "", "\r", "\n",
	)
	var messages []string
	for line := range strings.Lines(plain.Replace(text)) {
		line = strings.Join(strings.Fields(line), " ")
		switch {
		case line == "":
		case len(messages) == 0 || strings.IndexAny(line, d.Marks) == 0:
			messages = append(messages, line)
		default:
			messages[len(messages)-1] += "\n" + line
		}
	}
	return messages
}

// Network matches the failures that any client meets on the way to its service.
func Network() Rule {
	return Match(client.ClassTransient,
		`overloaded|too many requests|rate.?limit|temporar(?:y|ily)|timed out|timeout|high (?:load|demand)|at capacity`,
		`(?:error|status|http|code)\W{0,4}(?:408|429|5\d\d)\b|\((?:429|5\d\d)\)|^429\b|^5\d\d\b`,
		`internal server error|service unavailable|bad gateway|try again (?:later|in a)`,
		`connection (?:error|failed|reset|refused|closed|lost|dropped)|unable to connect|network error|fetch failed`,
		`\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND)\b|socket hang up|error sending request`,
	)
}
