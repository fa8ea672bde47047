package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"belay/backend/api/local"
	"belay/backend/config"
	"belay/backend/disk"
	"belay/backend/version"
)

func (e *Exam) readSettings() Finding {
	var err error
	if e.settings, err = e.Config.Load(e.Dir, e.Env); err != nil {
		e.settings = e.soundSettings()
		return found("settings", Fault, "%v", err).remedy("Correct or remove that setting; `belay config get --help` lists them.")
	} else if len(e.settings.Ignored) > 0 {
		return found("settings", Note, "this repository's %s do not count", strings.Join(e.settings.Ignored, ", ")).
			remedy("If you trust it, run `belay trust`.")
	}
	return found("settings", OK, "valid")
}

// soundSettings are those that can still be read, for the other checks.
func (e Exam) soundSettings() config.Settings {
	settings, err := e.Config.Load("", e.Env)
	if err != nil {
		settings, _ = e.Config.Variables(e.Env) // Failing that, the defaults.
	}
	return settings
}

func (e Exam) daemon(ctx context.Context) Finding {
	api := local.Client{Home: e.Config.Home}
	if _, err := os.Stat(api.Home.DaemonLock()); err != nil || !api.Running() { // Asking would make the lock's file.
		return found("daemon", Note, "not running").remedy("`belay up` starts it, as does any command that needs it.")
	}
	status, err := api.Status(ctx)
	if err != nil {
		return found("daemon", Fault, "it does not answer: %v", err).remedy("End its process, which %s names, and run `belay up`.", api.Home.DaemonLog())
	} else if status.Version != version.Version {
		return found("daemon", Warning, "it is version %s, and this command is %s", status.Version, version.Version).
			remedy("Run `belay down` and `belay up`. Agents keep running.")
	}
	return found("daemon", OK, "%s at %s", status.Version, *status.URL)
}

func (e Exam) stateFolder() Finding {
	dir := e.Config.Home
	info, err := os.Stat(string(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return found("state", OK, "%s will be made when it is needed", dir)
	} else if err == nil {
		_, err = os.ReadDir(string(dir)) // It fails for a file, too.
	}
	if err != nil {
		return found("state", Fault, "%v", err).remedy("Set BELAY_HOME to a folder of your own.")
	} else if disk.IsFull(string(dir)) {
		return found("state", Fault, "the disk of %s is full", dir).remedy("Free some room on it.")
	}
	return privacy(string(dir), info)
}
