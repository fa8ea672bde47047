package shim

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"belay/backend/client/portable"
	"belay/backend/proc"
	"belay/backend/shell"
)

const (
	bom = "\ufeff"
	// maxText is the most that is kept of a payload, and of each of a script's outputs.
	maxText = 64 << 20
)

// run gives a script its payload and waits for its end. An async one has no say, so it is only started.
func run(ctx context.Context, in portable.Shell, script portable.Script, dir string, async bool) (portable.Outcome, error) {
	var payload bytes.Buffer
	if err := encode(&payload, script.Payload); err != nil {
		return portable.Outcome{}, err
	}
	if async {
		ctx = context.WithoutCancel(ctx)
	}
	cmd := command(ctx, in, script.Command)
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		cmd.Dir = dir
	}
	cmd.Env = append(cmd.Environ(), script.Env...)
	proc.Group(cmd)
	if async {
		return portable.Outcome{}, start(cmd, payload.Bytes())
	}
	stdout, stderr := shell.Head{Limit: maxText}, shell.Head{Limit: maxText}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &payload, &stdout, &stderr
	cmd.WaitDelay = 100 * time.Millisecond // What the script left in the background may hold its pipes.
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return portable.Outcome{}, cmp.Or(ctx.Err(), err)
	}
	return portable.Outcome{Code: cmd.ProcessState.ExitCode(), Stdout: text(stdout), Stderr: text(stderr)}, nil
}

func start(cmd *exec.Cmd, payload []byte) error {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, _ = stdin.Write(payload) // A script need not read it.
	return errors.Join(stdin.Close(), cmd.Process.Release())
}

// command prefers bash, which runs what was written for sh too. On Windows that is Git's, since the one on PATH may be WSL's.
func command(ctx context.Context, in portable.Shell, line string) *exec.Cmd {
	if in == portable.PowerShell {
		line += "\nif ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
		return exec.CommandContext(ctx, cmp.Or(found("pwsh"), "powershell"), "-NoProfile", "-NonInteractive", "-Command", line)
	}
	program := cmp.Or(found("bash"), "/bin/sh")
	if runtime.GOOS == "windows" {
		program = cmp.Or(found(filepath.Join(found("git"), "..", "..", "bin", "bash")), program)
	}
	return exec.CommandContext(ctx, program, "-c", line)
}

func found(program string) string {
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	return ""
}

func text(output shell.Head) string {
	return strings.TrimSpace(strings.TrimPrefix(output.String(), bom))
}

// encode leaves <, > and & as they are, as the clients do, since a guard may search the raw text.
func encode(to io.Writer, object portable.Object) error {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

func decode(from io.Reader) (object portable.Object, err error) {
	text, err := io.ReadAll(io.LimitReader(from, maxText))
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte(bom))))
	decoder.UseNumber()
	err = decoder.Decode(&object)
	return object, err
}
