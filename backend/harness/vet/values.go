package vet

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

type patterns struct {
	reference, variable, defaulted, scheme, path, uuid, address, word, setting *regexp.Regexp
	nameWord, strongName, weakName, describingName, idName                     *regexp.Regexp
}

// The patterns for names match lower-case words with an underscore between them.
var is = sync.OnceValue(func() patterns {
	const strong = `(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|private|secret|license|subscription)_?key)`
	return patterns{
		// The group is a default value.
		reference:      regexp.MustCompile(`\$\{\w+:?-([^}]*)\}|\$\{[^}]*\}|\$\([^)]*\)?|\x60[^\x60]*\x60?|\{\{[^}]*\}\}|^\$[a-z_]+$|^\$\d$|\B\$[A-Z_][A-Z0-9_]*\b|^%\w+%$|^op://.*`),
		variable:       regexp.MustCompile(`\$\{(\w+)`),
		defaulted:      regexp.MustCompile(`^\$\{(\w+):-[^}]*\}$`),
		scheme:         regexp.MustCompile(`(?i)^(?:bearer|basic|token|api-?key|bot)(?:\s+|$)`),
		path:           regexp.MustCompile(`^(?:~|\.\.?|[A-Za-z]:)?[/\\][^+=]*$|^[\w./-]+\.(?:json|pem|key|txt|ya?ml|toml|env|[cm]?js|ts|py|sh)$`),
		uuid:           regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		nameWord:       regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`),
		strongName:     regexp.MustCompile(`(?:` + strong + `|_(?:pass|pwd|pw|pat|jwt|bearer))$`),
		weakName:       regexp.MustCompile(strong + `|_(?:keys?|auth|pass|pat|creds?|session|sig|signature|webhook|dsn|salt)(?:_|$)`),
		describingName: regexp.MustCompile(`^_no_|_(?:type|mode|method|provider|file|path|dir|url|uri|endpoint|host|name|user|username|email|header|env|var|command|cmd|helper|stdin|store|limit|ttl|timeout|scopes?|prefix|enabled)$`),
		idName:         regexp.MustCompile(`_(?:ids?|uuid|guid|ref|rev|sha|commit|hash|digest|checksum|version|model|tenant|project|org|organization|account|workspace|team|subscription|database|bucket|integrity)$`),
		address:        regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.:-]{0,30}://[^\s"'<>\x60]+`),
		word:           regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;|&])+`),
		setting:        regexp.MustCompile(`(?s)^([\w.-]+)(=|:\s*)(.*)$`),
	}
})

// literal is a value without its references and without a word such as "Bearer". A reference's default is literal.
func literal(value string) string {
	value = is().reference.ReplaceAllString(strings.TrimSpace(value), "$1")
	return strings.TrimSpace(is().scheme.ReplaceAllString(value, ""))
}

// isStandIn reports whether a value only says where a credential is, or would go.
func isStandIn(value string) bool {
	lower := strings.ToLower(value)
	switch {
	case strings.Trim(lower, "x*.:-_/ …") == "", strings.Contains(value, Redacted), value[0] == '<' && strings.HasSuffix(value, ">"):
		return true
	case slices.Contains(strings.Fields("true false yes no on off none null auto 0 1"), lower):
		return true
	case strings.HasPrefix(lower, "your") && !strings.ContainsFunc(value, unicode.IsDigit), strings.HasPrefix(lower, "process.env."):
		return true
	}
	return is().path.MatchString(value) && (value[0] != '/' || strings.ContainsAny(value, " ._-") || !looksGenerated(value))
}

// looksGenerated reports whether a word has a stretch that no person would have made up.
func looksGenerated(word string) bool {
	for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		changes, digits := 0, 0
		for i := 1; i < len(run); i++ {
			before, here := rune(run[i-1]), rune(run[i])
			if unicode.IsDigit(before) != unicode.IsDigit(here) {
				changes, digits = changes+1, digits+1
			} else if unicode.IsLower(before) && unicode.IsUpper(here) {
				changes++
			}
		}
		if len(run) >= 16 && (digits >= 3 || changes*4 > len(run)) || len(run) >= 24 && digits > 0 {
			return true
		}
	}
	return is().uuid.MatchString(word)
}

func isCommitHash(word string) bool {
	return len(word) == 40 && strings.Trim(word, "0123456789abcdef") == ""
}

// isOpaque reports whether a value is nothing but a generated word.
func isOpaque(value string) bool {
	return !strings.ContainsAny(value, " @\\") && !strings.Contains(value, "://") && !isStandIn(value) && looksGenerated(value) &&
		(!strings.Contains(value, "/") || !strings.ContainsAny(value, ".-_"))
}

// isUncommon tells a value such as "s3cr3t!" from a word such as "oauth2" or "name".
func isUncommon(value string) bool {
	return len(value) >= 16 && !strings.Contains(value, " ") || len(value) >= 7 && strings.ContainsAny(value, "0123456789!@#%^+=")
}

func nameWords(name string) string {
	return "_" + strings.ToLower(strings.Join(is().nameWord.FindAllString(name, -1), "_"))
}

// labelled is the credential in a value, where the name of its variable, header, flag or parameter says that it is one.
func labelled(name, value string) string {
	words, text := nameWords(name), literal(value)
	switch {
	case isStandIn(text), is().describingName.MatchString(words):
	case is().strongName.MatchString(words):
		return text
	case is().weakName.MatchString(words) && !is().idName.MatchString(words) && isUncommon(text) && !strings.Contains(text, "://"):
		return text
	}
	return ""
}

// inSetting lists the credentials in a named value.
func inSetting(name, value string) []string {
	text := literal(value)
	if found := labelled(name, value); found != "" {
		return []string{found}
	} else if isOpaque(text) && !is().idName.MatchString(nameWords(name)) {
		return []string{text}
	}
	return nil
}
