package queue

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"belay/backend/fault"
)

// Everything is the lease of a card that names none.
const Everything = "**"

const (
	maxLeases    = 64
	maxLeaseSize = 1024
	maxSuggested = 8
	// wildcards has whatever is special in some dialect of glob. A sign too many only widens a lease.
	wildcards = "*?[{(!"
)

// CleanLeases checks globs, and gives each its one spelling. No globs at all lease Everything.
func CleanLeases(globs []string) (leases []string, err error) {
	if len(globs) > maxLeases {
		return nil, fault.New(fault.Usage, "a card has at most %d leases, not %d; lease their folders", maxLeases, len(globs))
	}
	for _, glob := range globs {
		written := strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(glob, "\ufeff")), `\`, "/")
		switch {
		case written == "":
			continue
		case len(written) > maxLeaseSize || strings.ContainsFunc(written, unicode.IsControl):
			return nil, fault.New(fault.Usage, "the lease %.60q must be one line of at most %d bytes", glob, maxLeaseSize)
		case leaves(written):
			return nil, fault.New(fault.Usage, "the lease %q leaves the repository; write it from the repository's top, such as src/**", glob)
		}
		lease := path.Clean(written)
		if lease == "." || strings.HasSuffix(written, "/") && path.Base(lease) != Everything {
			lease = path.Join(lease, Everything)
		}
		if !slices.Contains(leases, lease) {
			leases = append(leases, lease)
		}
	}
	if len(leases) == 0 {
		return []string{Everything}, nil
	}
	return leases, nil
}

func leaves(glob string) bool {
	if first, _, _ := strings.Cut(path.Clean(glob), "/"); first == "" || first == ".." || first == "~" || strings.Index(first, ":") == 1 {
		return true
	}
	// How far a .. climbs after a wildcard cannot be told.
	wild := strings.IndexAny(glob, wildcards)
	return wild >= 0 && slices.Contains(strings.FieldsFunc(glob[wild:], func(r rune) bool { return strings.ContainsRune("/{,}(|)", r) }), "..")
}

// root is the folder or file under which all that a lease matches lies, as "/src/api/". Spellings that some file
// system takes for one name give one root.
func root(lease string) string {
	if wild := strings.IndexAny(lease, wildcards); wild >= 0 {
		lease = lease[:strings.LastIndex(lease[:wild], "/")+1]
	}
	return strings.TrimSuffix(path.Clean("/"+cases.Fold().String(norm.NFD.String(lease))), "/") + "/"
}

// Overlap reports whether two clean leases could match one path. It errs towards yes.
func Overlap(a, b string) bool {
	a, b = root(a), root(b)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// Suggest gives a few leases that cover the changed files, which are named as git names them.
func Suggest(changed []string) []string {
	for depth := maxSuggested; ; depth-- {
		byRoot := map[string]string{}
		for _, file := range changed {
			if file != "" {
				lease := cover(file, depth)
				byRoot[root(lease)] = lease
			}
		}
		kept := []string{}
		for _, each := range slices.Sorted(maps.Keys(byRoot)) { // A folder comes just before all that it holds.
			if len(kept) == 0 || !Overlap(kept[len(kept)-1], byRoot[each]) {
				kept = append(kept, byRoot[each])
			}
		}
		if len(kept) <= maxSuggested {
			return kept
		}
	}
}

// cover leases a file's folder, cut to a depth. A file at the top stands for itself.
func cover(file string, depth int) string {
	parts := strings.Split(file, "/")
	if len(parts) > 1 {
		parts[len(parts)-1] = Everything
	}
	if odd := slices.IndexFunc(parts, func(part string) bool { return strings.ContainsAny(part, wildcards+`\`) }); odd >= 0 {
		depth = min(depth, odd)
	}
	if depth < len(parts) {
		parts = append(parts[:depth], Everything)
	}
	return strings.Join(parts, "/")
}

type (
	place struct{ repo, root string }
	claim struct{ card, lease string }
	// claims finds an overlapping lease in a time that does not grow with their number.
	claims struct{ at, under map[place]claim }
)

func newClaims() claims { return claims{map[place]claim{}, map[place]claim{}} }

func (c claims) add(card Card) {
	for _, lease := range card.leases() {
		own := root(lease)
		keepFirst(c.at, place{card.Repo, own}, claim{card.ID, lease})
		for i := range len(own) {
			if own[i] == '/' {
				keepFirst(c.under, place{card.Repo, own[:i+1]}, claim{card.ID, lease})
			}
		}
	}
}

func keepFirst(in map[place]claim, at place, c claim) {
	if _, taken := in[at]; !taken {
		in[at] = c
	}
}

func (c claims) against(card Card) (claim, bool) {
	for _, lease := range card.leases() {
		own := root(lease)
		if other, found := c.under[place{card.Repo, own}]; found {
			return other, true
		}
		for i := range len(own) {
			if own[i] != '/' {
				continue
			} else if other, found := c.at[place{card.Repo, own[:i+1]}]; found {
				return other, true
			}
		}
	}
	return claim{}, false
}
