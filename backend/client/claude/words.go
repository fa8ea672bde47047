package claude

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const interruption = "[Request interrupted by user"

var (
	// injected matches how the messages begin that Claude Code writes in the user's name.
	injected = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:<(?:task-notification|local-command-\w+|bash-(?:input|stdout|stderr)|teammate-message|` +
			`agent-message|cross-session-message|channel|user-prompt-submit-hook|tick)[ >]|` +
			regexp.QuoteMeta(interruption) + `|Your claude\.ai usage limit has reset\.|` +
			`(?:Background agent ".*" was|\d+ background agents were) stopped by the user)`)
	})
	// wrapping matches what it adds to the user's own.
	wrapping = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)</?pasted_content id="[^"]*">\n?|` +
			`\A(?:\s*<(?:system-reminder|ide_\w+)>.*?</(?:system-reminder|ide_\w+)>)+`)
	})
)

// ownWords is what the person typed of a user message, and empty if none of it.
func ownWords(message string) string {
	text := strings.TrimSpace(message)
	if strings.HasPrefix(text, "<command-") {
		return strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
	}
	if injected().MatchString(text) {
		return ""
	}
	if strings.Contains(text, "<") {
		text = strings.TrimSpace(wrapping().ReplaceAllString(text, ""))
	}
	return text
}

// endedTasks gives each id and status in the news of background work. That of a monitor's events has no status.
func endedTasks(text string) iter.Seq2[string, string] {
	return func(yield func(id, status string) bool) {
		if !strings.HasPrefix(text, "<task-notification>") {
			return
		}
		for notice := range strings.SplitSeq(text, "<task-notification>") {
			status := element(notice, "status")
			if status == "" || status == "running" {
				continue
			}
			for _, rest := range strings.Split(notice, "<task-id>")[1:] {
				if id, _, _ := strings.Cut(rest, "<"); !yield(id, status) {
					return
				}
			}
		}
	}
}

func element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return inner
}

// textOf reads content that is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, text := range content.Get(`#(type=="text")#.text`).Array() {
		parts = append(parts, text.Str)
	}
	return strings.Join(parts, "\n")
}

// byPerson reports whether a user record or a queued command may hold the person's words. Old versions name no origin.
func byPerson(record gjson.Result) bool {
	origin := record.Get("origin.kind").Str
	return (origin == "human" || origin == "") && !record.Get("isMeta").Bool() && !record.Get("isCompactSummary").Bool()
}
