package daemon

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/backup"
	"belay/backend/environ"
	"belay/backend/home"
	"belay/backend/logfile"
	"belay/backend/proc"
)

// Command is the hidden command that runs the daemon. It reports on its standard output, and then closes it.
const Command = "daemon"

// patience is how long a daemon may take to say that it runs.
const patience = 30 * time.Second

// A daemon that has started says readyWord, and on the same line any warning for whoever started it.
const readyWord = "ready"

// RunDetached is Run for the process that Ensure starts.
func RunDetached(ctx context.Context, client local.Client) error {
	log.SetOutput(logfile.Writer{File: os.Stderr, Path: client.Home.DaemonLog()})
	var once sync.Once
	report := func(text string) {
		once.Do(func() {
			_, _ = os.Stdout.WriteString(text) // Whoever started it may have gone.
			_ = os.Stdout.Close()
		})
	}
	err := Run(ctx, client.Home, func(losses []backup.Loss) {
		line := []string{readyWord}
		for _, loss := range losses {
			line = append(line, loss.String())
		}
		report(strings.Join(line, " ") + "\n")
	})
	if errors.Is(err, ErrAlreadyRunning) {
		report(readyWord + "\n")
		return nil
	} else if err != nil {
		report(err.Error())
	}
	return err
}

// Ensure returns once a daemon answers, starting one if there is none.
func Ensure(ctx context.Context, client local.Client) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := Status(ctx, client); !errors.Is(err, local.ErrNotRunning) {
			return err
		} else if started, err := startAlone(ctx, client); err != nil {
			return err
		} else if !started { // Another is starting, or the last is still stopping.
			time.Sleep(20 * time.Millisecond)
		}
	}
	return fmt.Errorf("the daemon does not answer; see %s", client.Home.DaemonLog())
}

// Status gives up on a daemon that is suspended or stuck.
func Status(ctx context.Context, client local.Client) (wire.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	status, err := client.Status(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the daemon is running, but does not answer; kill it, which disturbs no agent: its pid is in %s", client.Home.DaemonLog())
	}
	return status, err
}

// startAlone lets one of many commands start a daemon. The others' would wait for its lock, and take it at `belay down`.
func startAlone(ctx context.Context, client local.Client) (started bool, err error) {
	if err := client.Home.Create(); err != nil {
		return false, err
	}
	turn := flock.New(client.Home.StartLock())
	defer turn.Close()
	if mine, err := turn.TryLock(); !mine || client.Running() {
		return false, err
	}
	return true, start(ctx, client.Home)
}

func start(ctx context.Context, dir home.Dir) error {
	belay, err := os.Executable()
	if err != nil {
		return err
	}
	logFile, err := os.OpenFile(dir.DaemonLog(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer logFile.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), belay, Command)
	cmd.Env = environ.Env(os.Environ()).With(environ.HomeVar+"="+string(dir)).
		Without(environ.AgentVar, environ.TokenFileVar, environ.HolderVar, environ.LegVar, environ.OffersVar, environ.RulesVar, environ.EventsFileVar)
	for _, name := range []string{environ.TLSCertVar, environ.TLSKeyVar} { // The daemon runs in another folder.
		if path, err := filepath.Abs(os.Getenv(name)); err == nil && os.Getenv(name) != "" {
			cmd.Env = environ.Env(cmd.Env).With(name + "=" + path)
		}
	}
	cmd.Dir, cmd.Stderr = string(dir), logFile
	proc.Detach(cmd)
	report, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("start the daemon: %w", err)
	}
	defer func() { go func() { _ = cmd.Wait() }() }() // A caller that stays, such as attach, leaves no zombie.
	switch said := strings.TrimSpace(proc.Answer(report, readyWord)); said {
	case "":
		return fmt.Errorf("the daemon stopped as it started; see %s", dir.DaemonLog())
	case readyWord:
		if warning, _ := bufio.NewReader(report).ReadString('\n'); strings.TrimSpace(warning) != "" {
			fmt.Fprint(os.Stderr, "belay:"+warning)
		}
		return nil
	default:
		return errors.New(said)
	}
}

// Without stops the daemon if one runs, and calls work while no other can start. Agents keep running.
func Without(ctx context.Context, client local.Client, work func() error) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if err := client.Shutdown(ctx); err != nil && !errors.Is(err, local.ErrNotRunning) {
			return err
		}
		if release, err := claim(ctx, client.Home); err == nil {
			defer release()
			return work()
		} else if !errors.Is(err, ErrAlreadyRunning) {
			return err
		}
	}
	return fmt.Errorf("the daemon has not stopped; see %s", client.Home.DaemonLog())
}
