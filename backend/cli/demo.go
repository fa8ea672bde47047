package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/daemon"
	"belay/backend/demo"
	"belay/backend/desktop"
)

func (a *app) demoCommand() *cobra.Command {
	var idle bool
	cmd := &cobra.Command{
		Use: "demo", Short: "See a hand-off with the real clients, with no account and no cost", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) (err error) {
			ctx, stopListening := untilInterrupted(ctx)
			defer stopListening()
			callerEnv := os.Environ()
			stage, err := demo.New(callerEnv)
			if err != nil {
				return err
			}
			a.home = stage.State
			defer func() {
				_, stopErr := stop(context.WithoutCancel(ctx), a.api(), true)
				err = errors.Join(err, stopErr, stage.Close())
			}()
			if err = errors.Join(adopt(stage.Env), daemon.Ensure(ctx, a.api())); err == nil {
				err = a.present(ctx, stage, callerEnv, idle)
			}
			if ctx.Err() != nil {
				return nil
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&idle, "idle", false, "start no agent")
	return cmd
}

// adopt makes an environment this process's own, so that nothing it starts can see the real one.
func adopt(env []string) (err error) {
	os.Clearenv()
	for _, entry := range env {
		key, value, _ := strings.Cut(entry, "=")
		err = errors.Join(err, os.Setenv(key, value))
	}
	return err
}

func (a *app) present(ctx context.Context, stage *demo.Stage, callerEnv []string, idle bool) error {
	link, err := a.api().Link(ctx, "")
	if err != nil {
		return err
	}
	for _, missing := range stage.Missing {
		if len(stage.Cast) < 2 {
			note("a hand-off takes two clients: %v", missing)
		}
	}
	tell := func(text string) { say("  %s", text) }
	if a.json {
		tell = func(string) {}
		err = json.NewEncoder(os.Stdout).Encode(map[string]any{
			"url": link.URL, "dir": stage.Repo, "mock": strings.TrimSuffix(stage.Mock.URL(""), "/"), "env": stage.Env,
		})
	} else {
		say("The demo runs the real clients against a mock model, in a throwaway home. Ctrl+C ends it and deletes everything.")
		say("The board: %s\nA terminal: BELAY_HOME=%s belay attach checkout\n", link.URL, stage.State)
	}
	if !a.json && desktop.Available(callerEnv) {
		if err := errors.Join(a.startTray(), desktop.OpenBoard(ctx, stage.Env, a.api(), "")); err != nil {
			note("%v", err)
		}
	}
	if err != nil || idle {
		<-ctx.Done()
		return err
	}
	return stage.Play(ctx, a.api(), tell)
}
