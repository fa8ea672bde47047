package uninstall

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"belay/backend/fault"
	"belay/backend/home"
)

// ownNames match what Belay keeps at the top of a state folder. They leave out `rescued` and `replaced`, which hold
// the only copies of files from worktrees.
const ownNames = `agents archive backups cards clients curator harness landing logins pipelines prompts run set-aside snapshots team trusted unpacked
	belay.db* history.db* tokens.db* config.toml prices.toml reserve token demo mirror.off open-board.html notification.png
	daemon.lock start.lock daemon.url* daemon.log* tray.lock tray.running tray.log* tray-notified* window.lock window.running window.json`

// Purge is what deleting the data would do.
type Purge struct {
	// Deleted are entries of the state folder.
	Deleted []string `json:"deleted"`
	// LoginHomes are among what is deleted, each with its sign-in and conversations.
	LoginHomes []string `json:"login_homes"`
	// Kept are the entries that hold work, or that Belay did not make.
	Kept []string `json:"kept"`
}

// PlanPurge sorts the entries of a state folder. It refuses any other folder.
func PlanPurge(dir home.Dir) (Purge, error) {
	purge := Purge{[]string{}, []string{}, []string{}}
	entries, err := os.ReadDir(string(dir))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return purge, nil
	} else if err != nil {
		return purge, err
	} else if why := whyNotState(dir); why != "" {
		return purge, fault.New(fault.Refused, "%s %s, so nothing was removed; correct BELAY_HOME, or leave out --purge", dir, why)
	}
	for _, entry := range entries {
		if path := dir.File(entry.Name()); isOwn(entry.Name()) && !holdsCheckout(path) {
			purge.Deleted = append(purge.Deleted, path)
		} else {
			purge.Kept = append(purge.Kept, path)
		}
	}
	if info, err := os.Lstat(dir.File("logins")); err == nil && info.IsDir() && slices.Contains(purge.Deleted, dir.File("logins")) {
		homes, _ := fs.Glob(os.DirFS(string(dir)), "logins/*/*") // The pattern is well formed.
		for _, each := range homes {
			purge.LoginHomes = append(purge.LoginHomes, dir.File(each))
		}
	}
	return purge, nil
}

// Delete removes what the state folder now has of Belay's, and the folder if that was all.
func Delete(dir home.Dir) (Purge, error) {
	purge, err := PlanPurge(dir)
	// The database goes last, since it marks the folder for a run that has to be repeated.
	for _, path := range purge.Deleted {
		if path != dir.Database() {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	if err != nil {
		return purge, err
	}
	err = os.RemoveAll(dir.Database())
	_ = syscall.Rmdir(string(dir)) // It fails while anything is kept.
	return purge, err
}

func whyNotState(dir home.Dir) string {
	user, _ := os.UserHomeDir()
	if _, err := os.Lstat(dir.File(".git")); err == nil {
		return "is a git checkout"
	} else if sameFolder(string(dir), user) {
		return "is your home folder"
	} else if !dir.Used() && !sameFolder(string(dir), filepath.Join(user, ".belay")) {
		return "has no database of Belay's"
	}
	return ""
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a) // What is missing is the same as nothing else.
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func isOwn(name string) bool {
	return slices.ContainsFunc(strings.Fields(ownNames), func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name)
		return matches
	})
}

// holdsCheckout looks for a worktree or a repository. The clones in a login's home are its client's plugins.
func holdsCheckout(entry string) (holds bool) {
	_ = filepath.WalkDir(entry, func(_ string, each fs.DirEntry, err error) error {
		if err == nil && each.Name() == ".git" && (!each.IsDir() || filepath.Base(entry) != "logins") {
			holds = true
			return fs.SkipAll
		}
		return nil
	})
	return holds
}
