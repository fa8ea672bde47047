package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/text/unicode/norm"

	"belay/backend/client"
	"belay/backend/client/internal/repo"
	"belay/backend/files"
)

// Trusts implements client.FolderTruster. Trust reaches down from a parent, but not into a repository under it.
func (Client) Trusts(login client.Login) (bool, error) {
	place, err := repo.Locate(login.Dir)
	if err != nil {
		return false, err
	}
	if login.Env.Get("CLAUDE_CODE_SANDBOXED") != "" {
		return true, nil
	}
	state, err := readState(stateFile(login))
	if err != nil {
		return false, err
	}
	trusted := func(dir string) bool { return gjson.GetBytes(state, trustKey(dir)).Bool() }
	if place.Main != "" && trusted(place.Main) {
		return true, nil
	}
	for dir := place.Dir; !trusted(dir); dir = filepath.Dir(dir) {
		if dir == place.Root || dir == filepath.Dir(dir) {
			return false, nil
		}
	}
	return true, nil
}

// Trust implements client.FolderTruster. Claude Code records no refusal: false only means that it has not been told.
func (c Client) Trust(login client.Login) error { return c.trust(login, true) }

// TrustOnly implements client.FolderTruster.
func (c Client) TrustOnly(login client.Login) error { return c.trust(login, false) }

func (c Client) trust(login client.Login, whole bool) error {
	if trusted, err := c.Trusts(login); trusted || err != nil {
		return err
	}
	place, err := repo.Locate(login.Dir)
	if err != nil {
		return err
	}
	path := stateFile(login)
	unlock, err := lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	state, err := readState(path)
	if err != nil {
		return err
	}
	if state, err = sjson.SetBytes(state, trustKey(place.Top(whole)), true); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return files.Replace(path, state)
}

func trustKey(dir string) string {
	return "projects." + gjson.Escape(norm.NFC.String(filepath.ToSlash(dir))) + ".hasTrustDialogAccepted"
}

func stateFile(login client.Login) string {
	legacy := filepath.Join(configDir(login), ".config.json")
	if info, err := os.Stat(legacy); err == nil && info.Size() > 0 {
		return legacy
	}
	if login.Env.Get("CLAUDE_CONFIG_DIR") != "" {
		return filepath.Join(configDir(login), ".claude.json")
	}
	return filepath.Join(login.Env.UserHome(), ".claude.json")
}

func readState(path string) ([]byte, error) {
	state, err := files.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if state, err = jsonObject(state); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// lock takes the folder that a running Claude Code makes while it rewrites its state, and breaks it when as stale.
func lock(path string) (unlock func(), err error) {
	const stale = 10 * time.Second
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	folder := path + ".lock"
	unlock = func() { _ = os.Remove(folder) } // One that is left behind goes stale.
	for deadline := time.Now().Add(stale + time.Second); ; time.Sleep(20 * time.Millisecond) {
		err := os.Mkdir(folder, 0o700)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, fs.ErrExist) || time.Now().After(deadline) {
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
		if info, err := os.Stat(folder); err == nil && time.Since(info.ModTime()) > stale {
			unlock()
		}
	}
}
