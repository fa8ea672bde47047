package handoff

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/agent"
	"belay/backend/client"
	"belay/backend/files"
	"belay/backend/frame"
	"belay/backend/git"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/screen"
	"belay/backend/secret"
	"belay/backend/store"
)

// Scrubber takes secrets out of a bundle, with those of a place's environment.
func Scrubber(place login.Place) bundle.Scrub {
	return func(text string) string { return secret.Scrub(text, place.Env) }
}

func (s *Service) digest(ctx context.Context, a agent.Agent, place login.Place) (client.Digest, error) {
	reader, reads := a.Login.Client().(client.TranscriptReader)
	if !reads || a.Progress.Transcript == "" {
		return client.Digest{}, nil
	}
	opened, _ := s.agents.Logins.Open(ctx, a.Login, place) // Its files can be read even if its program has gone.
	return reader.Digest(opened.Login, a.Progress.Conversation())
}

// collect adds the current leg's conversation to what that leg was handed.
func (s *Service) collect(ctx context.Context, a agent.Agent, place login.Place, why request) (bundle.Contents, error) {
	type handed struct {
		Contents store.JSON[bundle.Contents]
		At       store.Time
	}
	last, wasHanded, err := store.One[handed](ctx, s.agents.DB, `
		SELECT contents, at FROM handoffs WHERE agent = ?1 AND from_leg < ?2 AND bundle != ''
		UNION ALL SELECT contents, step_at FROM resets WHERE agent = ?1 AND plan ->> 'cleared' ORDER BY 2 DESC`, a.Name, a.Leg)
	contents, p := last.Contents.V, a.Progress
	var digest client.Digest
	if err == nil && !why.AfterFailure && (p.Turns > 0 || p.Restored || !wasHanded) {
		if digest, err = s.digest(ctx, a, place); err == nil {
			digest.Prompts, err = s.withMail(ctx, a, digest.Prompts, last.At.Time)
		}
	}
	if len(digest.Prompts) == 0 && contents.Task == "" && a.Task != "" {
		digest.Prompts = []string{a.Task} // With no transcript, its start is all that is known of the task.
	}
	contents = contents.After(digest, Scrubber(place)).WithNotes(p.Notes, Scrubber(place)).WithHarness(why.Harness)
	contents.From, contents.Reason, contents.Worked = why.Origin.Title(), why.Reason, contents.Worked || p.Turns > 0
	return contents, err
}

// withMail gives the owner's messages as their own words, also those that went by hook, and leaves out Belay's.
func (s *Service) withMail(ctx context.Context, a agent.Agent, prompts []string, since time.Time) ([]string, error) {
	told, err := s.mail.ToldByHook(ctx, a, since)
	return ownWords(slices.Concat(prompts, told)), err
}

func ownWords(prompts []string) []string {
	prompts = slices.DeleteFunc(prompts, frame.FromBelay)
	for i, prompt := range prompts {
		prompts[i] = frame.OwnWords(prompt)
	}
	return prompts
}

// GitState is a folder as a bundle shows it.
func GitState(ctx context.Context, place login.Place) (state bundle.Git) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	folder := git.Folder{Dir: place.Dir, Env: place.Env}
	status, err := folder.Run(ctx, "status", "--short", "--branch", "--untracked-files=all")
	if err != nil {
		return bundle.Git{Status: err.Error()}
	}
	// With no commit yet, these two fail and stay empty.
	state.DiffStat, _ = folder.Run(ctx, "diff", "--stat", "--no-ext-diff", "HEAD", "--")
	state.Log, _ = folder.Run(ctx, "log", "-8", "--format=%h %s", "--no-show-signature")
	state.Status = status
	return state
}

func withMoment(ctx context.Context, contents bundle.Contents, a agent.Agent, place login.Place, last screen.Snapshot) bundle.Contents {
	draft := ""
	if reader, reads := a.Login.Client().(client.Terminal); reads && a.Progress.Ready {
		draft = reader.ReadScreen(last).Draft
	}
	return contents.WithMoment(GitState(ctx, place), draft, Scrubber(place))
}

const bundleFolder = ".belay/handoff"

func bundlePath(name string) string { return path.Join(bundleFolder, name+".md") }

// BundleText is a bundle with the rule lines of an agent, or with no name those of a folder. Work goes on without them if need be.
func (s *Service) BundleText(ctx context.Context, contents bundle.Contents, name, dir string) string {
	rooms, err := s.agents.RuleLines(ctx, name, dir)
	if err != nil {
		slog.WarnContext(ctx, "a bundle has no rule lines", "dir", dir, "error", err)
	}
	return contents.WithRuleLines(rooms)
}

// saveBundle puts the bundle in the agent's folder, where a client may read without asking. A folder that cannot
// be written, or whose .belay leads elsewhere, gets none, and the state folder has it instead.
func (s *Service) saveBundle(ctx context.Context, a agent.Agent, contents bundle.Contents) (string, error) {
	text := s.BundleText(ctx, contents, a.Name, a.Dir)
	if WriteUnseen(a.Dir, bundlePath(a.Name), text) == nil {
		return bundlePath(a.Name), nil
	}
	elsewhere := filepath.Join(s.agents.Home.Agent(a.ID), "bundle.md")
	return elsewhere, files.Replace(elsewhere, []byte(text))
}

// WriteUnseen saves a file in a folder of Belay's inside dir, where a .gitignore that ignores itself leaves git nothing to see.
func WriteUnseen(dir, name, text string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return cmp.Or(root.MkdirAll(path.Dir(name), 0o750), replaceIn(root, path.Dir(name)+"/.gitignore", "*\n"), replaceIn(root, name, text))
}

// replaceIn never writes through a link that a repository has put at the name.
func replaceIn(root *os.Root, name, text string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return root.WriteFile(name, []byte(text), 0o600)
}

func removeBundle(dir, name string) {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		for _, file := range []string{bundlePath(name), stateFile(name), briefingFile(name)} {
			_ = root.Remove(file) // Most agents have none.
		}
	}
}
