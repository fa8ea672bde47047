package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
	"belay/backend/shell"
)

// Prepare gives the checkout around place.Dir what git left behind in the checkout source, and runs the set-up
// command of the source's settings in it. A step that fails does not stop the next.
func (s *Service) Prepare(ctx context.Context, source string, place login.Place) error {
	_, err := s.Setup(ctx, source, place)
	return err
}

// Setup is Prepare with a report.
func (s *Service) Setup(ctx context.Context, source string, place login.Place) (wire.Setup, error) {
	from, to := git.Folder{Dir: git.Root(source), Env: place.Env}, git.Folder{Dir: git.Root(place.Dir), Env: place.Env}
	report := wire.Setup{Worktree: to.Dir}
	origin, err := s.Logins.PlaceOf(from.Dir, place.Env)
	if err != nil {
		return report, err
	}
	aside := s.Logins.Config.Home.File("replaced", filepath.Base(to.Dir)+clock.Now().Format("-20060102-150405.000"))
	err = errors.Join(initSubmodules(ctx, from, to), copyLocalFiles(ctx, from, to, aside, &report))
	if line := config.WorktreeSetup.In(origin.Settings); line != "" {
		to.Env = to.Env.With("PWD="+to.Dir, "BELAY_SOURCE_CHECKOUT="+from.Dir).Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
		report.Command = new(secret.Scrub(line, to.Env))
		err = errors.Join(err, runSetup(ctx, to, line, time.Duration(config.WorktreeSetupSeconds.In(origin.Settings))*time.Second))
	}
	return report, err
}

func runSetup(ctx context.Context, in git.Folder, line string, limit time.Duration) error {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	output := shell.Tail{Limit: 8 << 10}
	cmd := shell.Command(ctx, line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = in.Dir, in.Env, &output, &output, time.Second
	proc.Group(cmd)
	err := cmd.Run()
	if cmd.ProcessState != nil && cmd.ProcessState.Success() { // Even if it left a server holding its output.
		return nil
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("stopped after %s, the limit in %s", limit, config.WorktreeSetupSeconds.Name)
	}
	lines := strings.Split(strings.TrimSpace(secret.Scrub(plain.Text(output.String()), in.Env)), "\n")
	tail := strings.TrimRight("\n"+strings.Join(lines[max(0, len(lines)-10):], "\n"), "\n")
	return fmt.Errorf("the set-up command `%s` failed (%w)%s", plain.Line(secret.Scrub(line, in.Env), 200), err, tail)
}

// initSubmodules clones, with no network, each submodule that the source has. One that is there is left as it is.
func initSubmodules(ctx context.Context, from, to git.Folder) (err error) {
	present := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if !present(to.Dir, ".gitmodules") {
		return nil
	}
	listed, _ := to.Run(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) // It fails on finding none.
	for entry := range strings.SplitSeq(listed, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		theirs, ours := git.Folder{Dir: filepath.Join(from.Dir, path), Env: from.Env}, git.Folder{Dir: filepath.Join(to.Dir, path), Env: to.Env}
		if !filepath.IsLocal(path) || !present(theirs.Dir, ".git") || !present(to.Dir, path) {
			continue
		}
		if !present(ours.Dir, ".git") {
			// For this command alone: the repository's settings are shared with the user's checkout.
			name := strings.TrimSuffix(key, ".path")
			_, failure := to.Run(ctx, "-c", name+".url="+theirs.Dir, "-c", name+".active=true", "-c", "protocol.file.allow=always",
				"submodule", "update", "--checkout", "--no-fetch", "--no-recommend-shallow", "--", path)
			if url, none := theirs.Run(ctx, "config", "remote.origin.url"); failure == nil && none == nil {
				_, failure = ours.Run(ctx, "config", "remote.origin.url", url)
			}
			if failure != nil {
				err = errors.Join(err, fmt.Errorf("the submodule %s: %w", path, failure))
				continue
			}
		}
		err = errors.Join(err, initSubmodules(ctx, theirs, ours))
	}
	return err
}
