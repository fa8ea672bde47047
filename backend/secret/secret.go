// Package secret takes credentials out of text before Belay stores it or passes it on.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/environ"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// TokenPrefix starts the tokens that people pass around, so that one is known with no label.
const TokenPrefix = "belay_"

const secretName = `(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|(?:access|private|secret)[_-]?key|credentials?)`

// gitleaks is tuned to spare reviewers false alarms, so it lets through weak passwords and keys of an odd length.
// In each pattern the group that matched is the secret.
func looseRules() (rules []rule) {
	const names = "passw passphrase secret token key credential"
	add := func(keywords string, reach int, source string) {
		pattern := regexp.MustCompile(source)
		rules = append(rules, rule{keywords: strings.Fields(keywords), reach: reach, find: func(text string) (found []string) {
			for _, groups := range pattern.FindAllStringSubmatch(text, -1) {
				found = append(found, cmp.Or(groups[1:]...))
			}
			return found
		}})
	}
	add("-----begin", 16<<10, `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z ]*-----|[\w\s+/=\\]*))`)
	add("://", 10, `\b[a-z][a-z0-9+.-]*://[^\s:/@]*:([^\s/]{3,})@`)
	add("bearer authorization", 40, `(?i)\b(?:bearer|authorization["']?:\s*["']?(?:basic|token))\s+([\w.~+/=-]*[\d=][\w.~+/=-]{7,}|[\w.~+/=-]{20,})`)
	add("sk- xai- k_live_ k_test_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", 10, `\b((?:sk|xai)-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})`)
	add("akia asia aiza xox npm_ hf_", 10, `\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|xox[a-z]-[\w-]{10,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,})`)
	add(TokenPrefix, 10, `(`+TokenPrefix+`[A-Z2-7]{52})`)
	add("eyj", 16<<10, `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`)
	add("passw _pass secret token _key", 200, `\b[A-Z0-9_]*(?:PASSW(?:OR)?D|_PASS|SECRET|TOKEN|_KEY)[A-Z0-9_]*=(?:"([^"$\n]{6,})"|'([^'\n]{6,})'|([^\s"'$<(\x60][^\s"'\x60]{5,}))`)
	add(names, 60, `(?i)`+secretName+`["']?\s*[:=]\s*(?:"([^"\s$<{]{6,})"|'([^'\s$<{]{6,})')`)
	add(names, 60, `(?i)`+secretName+`(?:\s*[:=]\s*|\s+is\s+)([\w!@#%^*+/-]{2,}\d[\w!@#%^*+/=-]{3,}|[\w!@#%^*+/-]{5,}\d[\w!@#%^*+/=-]*)`)
	add("--password", 20, `(?i)--password[= ]([^\s"'$<-]\S{3,})`)
	return rules
}

var namesSecret = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:` + secretName + `|_key|_pass)$`) })

// Scrub replaces everything that looks like a credential, and the value of each variable of env named like one.
func Scrub(text string, env environ.Env) string {
	// A colour hides the edge of a secret, or splits it, and whoever shows the text drops the colour later.
	if strings.Contains(text, "\x1b") {
		bare := ansi.Strip(text)
		if scrubbed := replaceSecrets(bare, env); scrubbed != bare {
			return scrubbed
		}
	}
	return replaceSecrets(text, env)
}

func replaceSecrets(text string, env environ.Env) string {
	found := findSecrets(text)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= 8 && strings.Contains(text, value) && namesSecret().MatchString(name) {
			found = append(found, value)
		}
	}
	if len(found) == 0 {
		return text
	}
	// Longest first, so that a secret which contains another goes whole.
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	pairs := []string{Redacted, Redacted} // Scrubbing twice changes nothing.
	for _, each := range slices.Compact(found) {
		pairs = append(pairs, each, Redacted)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
