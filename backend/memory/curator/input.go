package curator

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"belay/backend/api/wire"
	"belay/backend/config"
	"belay/backend/git"
	"belay/backend/login"
)

const (
	// maxReviewed leaves room in a run's 500 operations for the fragments.
	maxReviewed = 400
	// maxCommits bounds the look-ups for one fragment's evidence.
	maxCommits = 3
)

//go:embed prompt.md
var instructions string

const shortenPrompt = "\nAn earlier answer to this was refused: %s. Answer again in full, with every text within its limit.\n"

// input is what the model is given beside its instructions.
type input struct {
	Commit string `json:"commit"`
	// OnTrunk stands in for the history, which the model cannot read.
	OnTrunk map[string]bool `json:"commits_on_trunk"`
	wire.MemorySnapshot
}

// prompt sets the data apart. JSON escapes each < and line end, so nothing in it can close the tag. An escaped @ is no
// mention of a file, and an escaped $ none of a skill.
func (in input) prompt() (string, error) {
	data, err := json.Marshal(in)
	return instructions + "\n<data>\n" + strings.NewReplacer("@", `\u0040`, "$", `\u0024`).Replace(string(data)) + "\n</data>\n", err
}

// prepare reads the memory and the trunk, and reports whether there is anything to ask a model.
func (s *Service) prepare(ctx context.Context, j *job, place login.Place) (work bool, err error) {
	var in input
	if in.MemorySnapshot, err = s.snapshot(ctx, j, config.Recheck.In(place.Settings)); err != nil || len(in.Pending)+len(in.Recheck)+len(in.Unlanded) == 0 {
		return false, err
	} else if j.Repo == "" {
		return false, fmt.Errorf("the room has no repository to check lessons against; run `belay memory curate --room %s --repo DIR`", j.Room)
	}
	repo := git.Folder{Dir: j.Repo, Env: place.Env}
	if in.Commit, err = newestOfTrunk(ctx, repo, place.Settings); err != nil {
		return false, err
	}
	in.OnTrunk = commitsOnTrunk(ctx, repo, in)
	j.Facts.Commit, j.Revision = &in.Commit, in.Revision
	for _, e := range in.Entries {
		j.Given = append(j.Given, e.ID)
	}
	if j.Prompt, err = in.prompt(); err != nil {
		return false, err
	} else if err := os.RemoveAll(j.dir); err != nil {
		return false, err
	}
	return true, repo.Export(ctx, in.Commit, j.tree())
}

// snapshot widens the re-check to every entry for a review, and drops it if the owner has turned it off.
func (s *Service) snapshot(ctx context.Context, j *job, recheck bool) (wire.MemorySnapshot, error) {
	read, err := s.memory.Snapshot(ctx, j.Room, j.Facts.DailyLook)
	if err != nil || recheck && !j.Asked.Review {
		return read, err
	}
	if read.Recheck = []int64{}; !j.Asked.Review {
		read.Entries = slices.DeleteFunc(read.Entries, func(e wire.MemoryEntry) bool {
			return !slices.ContainsFunc(read.Pending, func(f wire.PendingFragment) bool { return slices.Contains(f.Resembles, e.ID) })
		})
		return read, nil
	}
	all, err := s.memory.Entries(ctx, j.Room, wire.EntryFilter{MemoryPaging: wire.MemoryPaging{Limit: maxReviewed}})
	read.Entries = all.Items
	for _, e := range all.Items {
		read.Recheck = append(read.Recheck, e.ID)
	}
	return read, err
}

// newestOfTrunk is the trunk's tip, or that of its upstream as last fetched if the trunk is merely behind it.
func newestOfTrunk(ctx context.Context, repo git.Folder, settings config.Settings) (string, error) {
	trunk := cmp.Or(strings.TrimSpace(config.LandTrunk.In(settings)), repo.Trunk(ctx))
	tip := repo.Tip(ctx, trunk)
	if tip == "" {
		return "", fmt.Errorf("%s has no trunk with a commit; make one, or name it with `belay config set --repo land.trunk BRANCH`", repo.Dir)
	}
	if upstream, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", trunk+"@{upstream}"); err == nil && repo.IsAncestor(ctx, tip, upstream) {
		return upstream, nil
	}
	return tip, nil
}

// commitsOnTrunk looks up the words in the fragments' evidence that could be a commit's hash.
func commitsOnTrunk(ctx context.Context, repo git.Folder, in input) map[string]bool {
	fragments, found := slices.Clone(in.Unlanded), map[string]bool{}
	for _, f := range in.Pending {
		fragments = append(fragments, f.MemoryFragment)
	}
	for _, f := range fragments {
		words := strings.FieldsFunc(strings.ToLower(f.Evidence), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		hashes := slices.DeleteFunc(words, func(word string) bool { return len(word) < 7 || strings.Trim(word, "0123456789abcdef") != "" })
		for _, hash := range hashes[:min(len(hashes), maxCommits)] {
			found[hash] = repo.IsAncestor(ctx, hash, in.Commit)
		}
	}
	return found
}
