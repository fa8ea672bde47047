//go:build unix

package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"belay/backend/environ"
	"belay/backend/proc"
)

// Command runs a command line as the clients run their hooks.
func Command(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// sessionEnv is what a desktop session hands to a new terminal. The rest of the daemon's own environment came from
// whoever happened to start it.
func sessionEnv() environ.Env {
	kept := []string{
		"HOME", "USER", "LOGNAME", "SHELL", "ZDOTDIR", "LANG", "TZ", "TMPDIR", "SSH_AUTH_SOCK",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		namesProgram := strings.HasPrefix(key, "BELAY_") && strings.HasSuffix(key, "_BIN")
		return !slices.Contains(kept, key) && !namesProgram && !strings.HasPrefix(key, "LC_") && !strings.HasPrefix(key, "XDG_")
	})
	return append(env, "PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin")
}

func loginEnv(ctx context.Context) (environ.Env, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	const marker = "--belay-environment--" // Profiles print greetings.
	session := sessionEnv()
	program := cmp.Or(session.Get("SHELL"), "/bin/sh")
	cmd := exec.CommandContext(ctx, program, "-l", "-i", "-c", "printf %s "+marker+"; env -0; printf %s "+marker)
	cmd.Env, cmd.Dir, cmd.WaitDelay = session, session.UserHome(), 200*time.Millisecond
	proc.Detach(cmd) // An interactive shell would take the terminal of a daemon in the foreground.
	output, err := cmd.Output()
	parts := strings.Split(string(output), marker)
	if len(parts) < 3 {
		return nil, fmt.Errorf("your login shell %s gave no environment (%w); check that `%[1]s -l -i -c env` ends by itself",
			program, cmp.Or(ctx.Err(), err, io.ErrUnexpectedEOF))
	}
	return environ.Env(strings.FieldsFunc(parts[1], func(r rune) bool { return r == 0 })).Without("PWD", "OLDPWD", "SHLVL", "_"), nil
}
