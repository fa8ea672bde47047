package queue

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"belay/backend/fault"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func TestLeasesHaveOneSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"": "**", ".": "**", "./": "**", " ./src//api/ ": "src/api/**", `src\api\*.go`: "src/api/*.go", "src/**/": "src/**",
		"src/../docs/é f.md": "docs/é f.md", "\ufeffsrc\r": "src", "a..b/*..c": "a..b/*..c",
	} {
		if got, err := CleanLeases([]string{written, written}); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, %v; want %q", written, got, err, want)
		}
	}
	for _, bad := range []string{"..", "../x", `a\..\..\x`, "/src", `C:\src`, "~/x", "a/**/../b", "{..,a}/x", "a\nb", strings.Repeat("a", 2000)} {
		if got, err := CleanLeases([]string{bad}); fault.KindOf(err) != fault.Usage {
			t.Errorf("%.20q was taken as %q", bad, got)
		}
	}
}

func TestOverlap(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"src/**", "SRC/api/x.go"}: true, {"caf\u00e9/**", "CAFE\u0301/x"}: true, {"*.md", "src/**"}: true, {"src", "src/a"}: true,
		{"src/{a,b}/x", "src/b/x"}: true, {"src/a*", "src/ab"}: true, {"src/a/**", "src/ab/**"}: false, {"a.go", "b.go"}: false,
	} {
		if Overlap(pair[0], pair[1]) != want || Overlap(pair[1], pair[0]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestEachWaitHasItsReason(t *testing.T) {
	card := func(id string, leases ...string) Card { return Card{ID: id, Repo: "shop", Leases: leases, Since: noon} }
	reset := noon.Add(time.Hour)
	plan := Decide(State{
		Now: noon, Limit: 4, Running: []Card{card("running", "src/a/**"), card("site", "web/**")},
		Ended: map[string]bool{"good": true, "bad": false},
		Waiting: []Card{
			{ID: "doomed", Repo: "shop", Since: noon, After: []string{"running", "bad"}},
			{ID: "later", Repo: "shop", Since: noon, After: []string{"good", "running"}},
			{ID: "parked", Repo: "shop", Since: noon, ParkedUntil: reset},
			{ID: "dry", Repo: "shop", Since: noon, NoLogin: "claude is signed out"},
			card("wide", "src/**"), card("narrow", "src/b/**"), card("web", "web/x"),
			{ID: "elsewhere", Repo: "blog", Since: noon, After: []string{"good"}, ParkedUntil: noon},
			card("last", "lib/**"),
			{ID: "urgent", Repo: "shop", Leases: []string{"docs/**"}, Since: noon.Add(time.Minute), Priority: 1},
		},
	})
	var got []string
	for _, w := range plan.Waits {
		got = append(got, strings.TrimSpace(fmt.Sprintln(w.ID, w.Reason, w.Blocker)))
	}
	want := []string{
		"doomed dependency-failed bad", "later dependency running", "parked parked", "dry no-login",
		"wide lease running", "narrow turn wide", "web lease site", "last limit",
	}
	if !slices.Equal(got, want) || !slices.Equal(plan.Start, []string{"urgent", "elsewhere"}) || !plan.Wake.Equal(reset) {
		t.Errorf("waits %q, starts %q, wakes %v", got, plan.Start, plan.Wake)
	}
}

// matches is the oracle: it tries a glob as it was written on a real path, where case does not count.
func matches(glob, file string) bool {
	var match func(glob, file []string) bool
	match = func(glob, file []string) bool {
		switch {
		case len(glob) == 0:
			return true // A folder covers what it holds.
		case glob[0] == "." || glob[0] == "":
			return match(glob[1:], file)
		case len(file) == 0:
			return false
		case glob[0] == "**":
			return match(glob[1:], file) || match(glob, file[1:])
		}
		same, _ := path.Match(glob[0], file[0])
		return same && match(glob[1:], file[1:])
	}
	return match(strings.Split(strings.ToLower(strings.ReplaceAll(glob, `\`, "/")), "/"), strings.Split(strings.ToLower(file), "/"))
}

func realPaths() (paths []string) {
	for _, folder := range []string{"", "a/", "ab/", "b/", "a/a/", "a/b/", "ab/a/", "b/a/", "b/ab/", "a/b/a/", "a-b/", "[id]/", "a/[id]/"} {
		paths = append(paths, folder+"x.go", folder+"y.md")
	}
	return paths
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomGlob(r *rand.Rand) string {
	var parts []string
	for range pick(r, 0, 1, 1, 1, 2, 2, 2, 2) {
		parts = append(parts, pick(r, "a", "A", "ab", "b", "B", "a", "b", "*", "a?", "[ab]", "**"))
	}
	return pick(r, "", "", "./") + strings.Join(append(parts, pick(r, "**", "", "*.go", "x.go", "X.GO", "y.md")), pick(r, "/", "/", `\`))
}

const stepLength = 20 * time.Minute

// floor runs the cards that Decide starts, for one to three steps each.
type floor struct {
	State
	*testing.T
	random *rand.Rand
	// On a relentless floor the cards share a repository and end one at a time, so it never empties by luck.
	relentless bool
	touches    map[string][]string
	ends       map[string]time.Time
	ids        []string
}

func (f *floor) add(card Card, globs ...string) {
	var err error
	if card.Leases, err = CleanLeases(globs); err != nil {
		f.Fatal(err)
	}
	card.ID, card.Since = strconv.Itoa(len(f.ids)), f.Now
	if !f.relentless {
		card.Repo = pick(f.random, "shop", "shop", "blog")
	}
	for _, file := range realPaths() {
		if slices.ContainsFunc(globs, func(glob string) bool { return glob != "" && matches(glob, file) }) {
			f.touches[card.ID] = append(f.touches[card.ID], card.Repo+"/"+file)
		}
	}
	f.ids, f.Waiting = append(f.ids, card.ID), append(f.Waiting, card)
}

func (f *floor) step() {
	before := len(f.Ended)
	f.Running = slices.DeleteFunc(f.Running, func(c Card) bool {
		if f.Now.Before(f.ends[c.ID]) || f.relentless && len(f.Ended) > before {
			return false
		}
		f.Ended[c.ID] = true
		return true
	})
	plan := Decide(f.State)
	if len(plan.Start)+len(plan.Waits) != len(f.Waiting) {
		f.Fatal("a card neither starts nor has a reason")
	}
	f.Waiting = slices.DeleteFunc(f.Waiting, func(c Card) bool {
		if !slices.Contains(plan.Start, c.ID) {
			return false
		} else if c.ParkedUntil.After(f.Now) || len(c.After) > 0 && !f.Ended[c.After[0]] {
			f.Fatalf("%+v started early", c)
		}
		f.Running, f.ends[c.ID] = append(f.Running, c), f.Now.Add(time.Duration(1+f.random.IntN(3))*stepLength)
		return true
	})
	f.Now = f.Now.Add(stepLength)
}

func (f *floor) check() {
	if len(f.Running) > f.Limit {
		f.Fatalf("%d run, over the limit of %d", len(f.Running), f.Limit)
	}
	holder := map[string]Card{}
	for _, c := range f.Running {
		for _, file := range f.touches[c.ID] {
			if other, taken := holder[file]; taken {
				f.Fatalf("%q and %q both hold %s", c.Leases, other.Leases, file)
			}
			holder[file] = c
		}
	}
}

// TestNoOverlapAndNoStarvation runs a first batch of cards against an endless stream of narrower and more urgent ones.
func TestNoOverlapAndNoStarvation(t *testing.T) {
	// Arrivals pass the humblest card for 18 steps at most, and some cards are parked for 15. Even one at a time, all
	// that comes first is done by then.
	const batch, patience = 16, 3*(16+2*18) + 15
	sideBySide := 0
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			f := floor{
				T: t, random: r, relentless: seed%2 == 0, touches: map[string][]string{}, ends: map[string]time.Time{},
				State: State{Now: noon, Limit: 1 + r.IntN(4), Ended: map[string]bool{}},
			}
			f.add(Card{Priority: -3}, "**")
			for len(f.ids) < batch {
				card := Card{Priority: r.IntN(5) - 2, ParkedUntil: noon.Add(pick(r, 0, 0, 15*stepLength))}
				if r.IntN(4) == 0 {
					card.After = []string{pick(r, f.ids...)}
				}
				f.add(card, []string{randomGlob(r), randomGlob(r)}[r.IntN(2):]...)
			}
			for steps := 0; slices.ContainsFunc(f.ids[:batch], func(id string) bool { return !f.Ended[id] }); steps++ {
				if steps > patience {
					t.Fatal("one of the first cards starves")
				}
				for range 2 {
					f.add(Card{Priority: r.IntN(4)}, pick(r, "a/", "b/", "ab/", "a/b/")+pick(r, "x.go", "y.md"))
				}
				f.step()
				f.check()
				if len(f.Running) > 2 {
					sideBySide++
				}
			}
		})
	}
	if sideBySide < 100 {
		t.Errorf("cards of one repository ran side by side in only %d steps", sideBySide)
	}
}

func TestSuggestionsCoverTheChanges(t *testing.T) {
	if got := Suggest([]string{"src/a/x.go", "SRC/a/b/y.go", "README.md", "src/a-b/z", "app/[id]/p.ts"}); !slices.Equal(got, []string{"app/**", "README.md", "src/a-b/**", "src/a/**"}) {
		t.Errorf("got %q", got)
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		changed := slices.DeleteFunc(realPaths(), func(string) bool { return r.IntN(4) > 0 })
		for i := range r.IntN(12) {
			changed = append(changed, fmt.Sprintf("%sp%d/x.go", pick(r, "", "lib/", "LIB/"), i), pick(r, "LIB/x.go", "lib/x.go", "x.go"))
		}
		leases := Suggest(changed)
		for _, file := range changed {
			if len(leases) > maxSuggested || !slices.ContainsFunc(leases, func(lease string) bool { return matches(lease, file) }) {
				t.Fatalf("%q for %s of %q", leases, file, changed)
			}
		}
	}
}

func crowd(n int) State {
	s := State{Now: noon, Limit: 2, Running: []Card{{ID: "first", Leases: []string{"shared/**"}}}}
	for i := range n {
		s.Waiting = append(s.Waiting, Card{ID: strconv.Itoa(i), Priority: i % 7, Since: noon, Leases: []string{fmt.Sprintf("src/p%d/**", i), "shared/x"}})
	}
	return s
}

func TestWorkGrowsWithTheCards(t *testing.T) {
	cost := func(s State) float64 { return testing.AllocsPerRun(1, func() { Decide(s) }) }
	if few, many := cost(crowd(100)), cost(crowd(1000)); many > 12*few {
		t.Errorf("%v allocations for 1,000 cards, and %v for 100", many, few)
	}
}

func BenchmarkDecide1000(b *testing.B) {
	for s := crowd(1000); b.Loop(); {
		Decide(s)
	}
}
