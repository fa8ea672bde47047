package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"belay/backend/fault"
	"belay/backend/store"
)

const maxNameLength = 64

// These are addresses and actors of their own.
var reservedNames = []string{"parent", "owner", "all"}

// macOS spells the accents in a folder's name differently from a keyboard.
func normalName(name string) string { return norm.NFC.String(name) }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func notInName(r rune) bool { return !isLetterOrDigit(r) && !strings.ContainsRune("._-", r) }

func checkName(name string) error {
	runes := []rune(name)
	if len(runes) > maxNameLength || !isLetterOrDigit(runes[0]) || strings.ContainsFunc(name, notInName) {
		return fault.New(fault.Usage, "%.80q cannot be an agent's name; use up to %d letters, digits, dots, dashes and "+
			"underscores, starting with a letter or a digit", name, maxNameLength)
	}
	if slices.Contains(reservedNames, strings.ToLower(name)) {
		return fault.New(fault.Usage, "%q is an address of its own, so choose another name", name)
	}
	return nil
}

// claimName checks the name that was asked for, or makes one from the folder's.
func claimName(ctx context.Context, q store.Querier, asked, dir string, arriving map[string]string) (string, error) {
	taken := func(name string) (State, bool, error) {
		for other := range arriving {
			if strings.EqualFold(other, name) {
				return Starting, true, nil
			}
		}
		return store.One[State](ctx, q, `SELECT activity FROM agents WHERE name = ?`, name)
	}
	if asked = normalName(asked); asked != "" {
		activity, found, err := taken(asked)
		switch {
		case err != nil || !found:
			return asked, cmp.Or(err, checkName(asked))
		case activity == Ended || activity == Lost:
			return "", fault.New(fault.Failed, "an agent named %s has ended; choose another name, or run `belay rm %[1]s`", asked)
		}
		return "", fault.New(fault.Failed, "an agent named %s is running; choose another name, or run `belay attach %[1]s`", asked)
	}
	words := strings.FieldsFunc(strings.ToLower(normalName(filepath.Base(dir))), func(r rune) bool { return !isLetterOrDigit(r) })
	base := []rune(strings.Join(words, "-"))
	stem := string(base[:min(len(base), 32)])
	if stem == "" || checkName(stem) != nil {
		stem = "agent"
	}
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if _, found, err := taken(name); err != nil || !found {
			return name, err
		}
	}
}
