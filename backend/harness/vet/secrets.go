package vet

import (
	"cmp"
	"slices"
	"strings"
)

// Redacted stands where a credential was in free text.
const Redacted = "[REDACTED]"

// secrets are credentials that were found in one place, and must not travel in another. The zero value has none.
type secrets struct{ replacer *strings.Replacer }

// newSecrets leaves out values that are everyday words, such as the password "postgres".
func newSecrets(values []string) secrets {
	const shortest = 6
	everyday := strings.Fields(`password passwd secret postgres postgresql mariadb mongodb rabbitmq elastic minioadmin admin
		administrator default example changeme testing development localhost docker ollama lm-studio username required optional
		enabled disabled`)
	return replacing(slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return len(value) < shortest || slices.Contains(everyday, strings.ToLower(value))
	}))
}

func replacing(values []string) secrets {
	if len(values) == 0 {
		return secrets{}
	}
	// Longest first, so that a secret which contains another goes whole.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	pairs := []string{Redacted, Redacted}
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, Redacted)
	}
	return secrets{strings.NewReplacer(pairs...)}
}

func (s secrets) replace(text string) string {
	if s.replacer == nil {
		return text
	}
	return s.replacer.Replace(text)
}

func (s secrets) in(text string) bool { return s.replace(text) != text }

// redact also takes out what is a credential only where it stands. A URL keeps all but its password.
func (s secrets) redact(text string) string {
	text = s.replace(text)
	text = is().address.ReplaceAllStringFunc(text, func(address string) string {
		for _, value := range inProse(address) {
			address = strings.ReplaceAll(address, ":"+value+"@", ":"+Redacted+"@")
		}
		return address
	})
	return replacing(inProse(text)).replace(text)
}
