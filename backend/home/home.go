// Package home knows the layout of Belay's state folder.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/environ"
)

// Dir is the absolute path of a state folder.
type Dir string

// Find returns $BELAY_HOME, or ~/.belay. It does not create it.
func Find() (Dir, error) {
	if named := os.Getenv(environ.HomeVar); named != "" {
		path, err := filepath.Abs(named)
		return Dir(oneSpelling(path)), err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to the folder for Belay's state", err, environ.HomeVar)
	}
	return Dir(oneSpelling(filepath.Join(user, ".belay"))), nil
}

// Create makes the folder, private to its user.
func (d Dir) Create() error {
	err := os.MkdirAll(string(d), 0o700)
	if err == nil {
		err = makePrivate(string(d))
	}
	if err != nil {
		return fmt.Errorf("prepare the state folder: %w; set %s to a folder of your own that can be written", err, environ.HomeVar)
	}
	return nil
}

// File is a path inside the folder.
func (d Dir) File(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Settings is the owner's settings file.
func (d Dir) Settings() string { return d.File("config.toml") }

// Database is the SQLite file.
func (d Dir) Database() string { return d.File("belay.db") }

// HistoryDatabase is the index of conversations.
func (d Dir) HistoryDatabase() string { return d.File("history.db") }

// TokensDatabase holds the token counts.
func (d Dir) TokensDatabase() string { return d.File("tokens.db") }

// OwnerToken is the file that holds the owner's bearer token.
func (d Dir) OwnerToken() string { return d.File("token") }

// DaemonLock is locked for as long as a daemon runs.
func (d Dir) DaemonLock() string { return d.File("daemon.lock") }

// StartLock is locked by the one command that is starting a daemon.
func (d Dir) StartLock() string { return d.File("start.lock") }

// DaemonAddress holds the URL of the daemon. One that was killed leaves it behind.
func (d Dir) DaemonAddress() string { return d.File("daemon.url") }

// FormerAddress is DaemonAddress once its daemon has gone.
func (d Dir) FormerAddress() string { return d.File("daemon.url.old") }

// DaemonLog is where the daemon logs.
func (d Dir) DaemonLog() string { return d.File("daemon.log") }

// Scratch holds the daemon's temporary files, and is removed when a daemon starts or stops.
func (d Dir) Scratch() string { return d.File("snapshots") }

// DemoMarker exists in the throwaway home of `belay demo`, and holds the path of its repository.
func (d Dir) DemoMarker() string { return d.File("demo") }

// Agent is the folder for one agent's journal, token and legs.
func (d Dir) Agent(id string) string { return d.File("agents", id) }

// Used reports whether a daemon has ever served the folder.
func (d Dir) Used() bool {
	_, err := os.Stat(d.Database())
	return err == nil
}

// Served reports whether a daemon has ever got as far as answering, whatever has become of its database.
func (d Dir) Served() bool {
	_, err := os.Stat(d.OwnerToken())
	return err == nil
}

// Credential is where an outside member's credential file goes, unless its owner names another place.
func (d Dir) Credential(member string) string {
	return filepath.Join(string(d), "team", strings.ToLower(member)+".json")
}
