package terminal

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/proc"
)

// Config is what a holder starts with.
type Config struct {
	Dir string      // the agent's state folder
	Env environ.Env // kept in memory only, and given back by Info
	// Cols and Rows are the size until a viewer sets one. 0 means 120x40.
	Cols, Rows int
	// Piped is set for a holder with no terminal.
	Piped *Piped
}

const (
	readyWord    = "ready"
	spawnTimeout = 30 * time.Second
	// lockTimeout is enough for a holder that has just closed or been killed to let go of its folder.
	lockTimeout = 2 * time.Second
)

// SpawnAfter starts `belayProgram holder`, detached, and returns once it listens. It runs prepare while the program
// loads. The process becomes a holder only once that has succeeded, so a caller that fails or dies first leaves none
// behind. The error of prepare is returned as it is.
func SpawnAfter(ctx context.Context, belayProgram string, cfg Config, prepare func() error) (Holder, error) {
	cfg.Cols, cfg.Rows = cmp.Or(cfg.Cols, 120), cmp.Or(cfg.Rows, 40)
	if err := checkSize(cfg.Cols, cfg.Rows); err != nil {
		return Holder{}, err
	}
	dir, err := filepath.Abs(cfg.Dir)
	var process *loading
	if cfg.Dir = dir; err == nil {
		process, err = load(ctx, belayProgram, dir)
	}
	if err == nil {
		if err := prepare(); err != nil {
			process.abandon()
			return Holder{}, err
		}
		err = process.configure(ctx, cfg)
	}
	if err != nil {
		return Holder{}, fmt.Errorf("start the agent's terminal: %w", err)
	}
	return Holder{dir}, nil
}

// loading is a holder's process that has not been given its Config yet. It exits if its input ends without one.
type loading struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output io.ReadCloser
}

func load(ctx context.Context, belayProgram, dir string) (p *loading, err error) {
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(Holder{dir}.file(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p = &loading{cmd: exec.CommandContext(context.WithoutCancel(ctx), belayProgram, "holder")}
	// On one thread a key goes from socket to terminal without waking another.
	p.cmd.Env, p.cmd.Stderr = []string{"GOMAXPROCS=1"}, log
	if options, set := os.LookupEnv("GORACE"); set { // It says where a build with -race reports.
		p.cmd.Env = append(p.cmd.Env, "GORACE="+options)
	}
	proc.Detach(p.cmd)
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	} else if p.output, err = p.cmd.StdoutPipe(); err != nil {
		return nil, errors.Join(err, p.input.Close())
	}
	return p, p.cmd.Start()
}

func (p *loading) abandon() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func (p *loading) configure(ctx context.Context, cfg Config) error {
	ctx, cancel := context.WithTimeout(ctx, spawnTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = p.cmd.Process.Kill() })
	_, _ = gob.NewEncoder(p.input).Encode(cfg), p.input.Close() // A holder that did not get it says so, or has exited.
	said := proc.Answer(p.output, readyWord)
	go func() { _ = p.cmd.Wait() }()
	switch {
	case !stop():
		return ctx.Err()
	case said == "":
		return fmt.Errorf("the holder exited; see %s", Holder{cfg.Dir}.file(logFile))
	case said != readyWord:
		return errors.New(said)
	}
	return nil
}

// lock claims the folder, as its holder does for as long as it runs.
func (h Holder) lock() (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(h.file(lockFile))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fault.New(fault.Refused, "a holder is still running in %s", h.Dir)
	}
	return lock, err
}

// Sweep ends what is left of the process tree of a holder that was killed. It is refused while the holder runs.
func (h Holder) Sweep() error {
	if _, err := os.Stat(h.file(treeFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock, err := h.lock()
	if err != nil {
		return err
	}
	return errors.Join(h.sweep(), lock.Close())
}

// writeTree does not sync, and leaves the last record whole if it fails.
func (h Holder) writeTree(tree *proc.Tree) error {
	record, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	temp := h.file(treeFile + ".next")
	if err := os.WriteFile(temp, record, 0o600); err != nil {
		return err
	}
	return files.Rename(temp, h.file(treeFile))
}

func (h Holder) sweep() error {
	record, err := os.ReadFile(h.file(treeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// Only a crash of the machine damages the record, and then no process is left.
	if tree := new(proc.Tree); json.Unmarshal(record, tree) == nil {
		if err := tree.End(); err != nil {
			return err
		}
	}
	return os.Remove(h.file(treeFile))
}
