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
var reservedNames = []string{"parent", "owner", "all", "belay"}

// NormalName is a name as it is stored: macOS spells the accents in a folder's name differently from a keyboard.
func NormalName(name string) string { return norm.NFC.String(name) }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func notInName(r rune) bool { return !isLetterOrDigit(r) && !strings.ContainsRune("._-", r) }

// CheckName refuses what cannot be an agent's name.
func CheckName(name string) error {
	runes := []rune(name)
	if name == "" || len(runes) > maxNameLength || !isLetterOrDigit(runes[0]) || strings.ContainsFunc(name, notInName) {
		return fault.New(fault.Usage, "%.80q cannot be an agent's name; use up to %d letters, digits, dots, dashes and "+
			"underscores, starting with a letter or a digit", name, maxNameLength)
	}
	if slices.Contains(reservedNames, strings.ToLower(name)) {
		return fault.New(fault.Usage, "%q is an address of its own, so choose another name", name)
	}
	return nil
}

// NameFrom makes a valid name of a folder's.
func NameFrom(folder, fallback string) string {
	words := strings.FieldsFunc(strings.ToLower(NormalName(folder)), func(r rune) bool { return !isLetterOrDigit(r) })
	base := []rune(strings.Join(words, "-"))
	if name := string(base[:min(len(base), 32)]); CheckName(name) == nil {
		return name
	}
	return fallback
}

// claimName checks the name that was asked for, or makes one from the folder's.
func claimName(ctx context.Context, q store.Querier, asked, dir string, arriving map[string]string) (string, error) {
	taken := func(name string) (State, bool, error) {
		for other := range arriving {
			if strings.EqualFold(other, name) {
				return Starting, true, nil
			}
		}
		return store.One[State](ctx, q, `SELECT coalesce(activity, '') FROM members LEFT JOIN agents USING (name) WHERE members.name = ?`, name)
	}
	if asked = NormalName(asked); asked != "" {
		activity, found, err := taken(asked)
		switch {
		case err != nil || !found:
			return asked, cmp.Or(err, CheckName(asked))
		case activity == "":
			return "", fault.New(fault.Failed, "%s is a member of the team from outside; choose another name, or run `belay team rm %[1]s`", asked)
		case activity == Ended || activity == Lost:
			return "", fault.New(fault.Failed, "an agent named %s has ended; choose another name, or run `belay rm %[1]s`", asked)
		}
		return "", fault.New(fault.Failed, "an agent named %s is running; choose another name, or run `belay attach %[1]s`", asked)
	}
	stem := NameFrom(filepath.Base(dir), "agent")
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if _, found, err := taken(name); err != nil || !found {
			return name, err
		}
	}
}
