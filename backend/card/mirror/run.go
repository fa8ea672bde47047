package mirror

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"time"

	"belay/backend/cmdline"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
	"belay/backend/shell"
)

const (
	timeLimit = 20 * time.Second
	maxOutput = 64 << 10
)

// unavailableError means that no later command would fare better.
type unavailableError struct{ error }

func (s *Service) run(ctx context.Context, t table, c card, argv []string) error {
	if len(argv) == 0 {
		return nil
	}
	env, err := s.Env(ctx)
	if err != nil {
		return err
	}
	dir := string(s.Config.Home)
	program, err := env.LookPath(argv[0], dir)
	if err != nil {
		return unavailableError{err}
	} else if cmdline.IsBatch(program) {
		return unavailableError{fmt.Errorf("%s would pass titles through cmd.exe; name the program behind it in a command table", program)}
	}
	limit := cmp.Or(s.limit, timeLimit)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output := shell.Head{Limit: maxOutput}
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	proc.Group(cmd)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, env, &output, &output, time.Second
	err = cmd.Run()
	tell := func(text string) string { return plain.Line(secret.Scrub(text, env), 300) }
	if reason, off := t.offReason(output.String(), c); off {
		return unavailableError{fmt.Errorf("%s said: %s", argv[0], tell(reason))}
	} else if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%s did not end within %s", argv[0], limit)
	} else if err != nil {
		return fmt.Errorf("%s: %w: %s", argv[0], err, tell(output.String()))
	}
	return nil
}
