package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/files"
	"belay/backend/home"
)

// claim takes the lock that makes this the only daemon. A caller's probe holds it for an instant, hence the retries.
func claim(ctx context.Context, dir home.Dir) (release func(), err error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	lock, folder := flock.New(dir.DaemonLock()), flock.New(string(dir), flock.SetFlag(os.O_RDONLY))
	release = func() { _, _ = folder.Close(), lock.Close() }
	for deadline := time.Now().Add(500 * time.Millisecond); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		// The lock's file can be deleted under a daemon, so the folder is locked too, where the system allows that.
		if mine, unable := folder.TryLock(); !mine && unable == nil {
			continue
		}
		if taken, err := tryClaim(lock, dir); err != nil {
			release()
			return nil, fmt.Errorf("lock the state folder: %w", err)
		} else if taken {
			return release, nil
		}
	}
	release()
	return nil, ErrAlreadyRunning
}

// tryClaim first withdraws a killed daemon's address, under a shared lock, which shows that none runs. Callers send
// their token to the address as soon as the lock is taken, and its port may be another program's by now.
func tryClaim(lock *flock.Flock, dir home.Dir) (taken bool, err error) {
	if free, err := lock.TryRLock(); !free {
		return false, err
	} else if err := errors.Join(withdrawAddress(dir), lock.Unlock()); err != nil {
		return false, err
	}
	return lock.TryLock()
}

// publishAddress writes over the former one, which takes no room on a full disk.
func publishAddress(dir home.Dir, url string) error {
	file, err := os.OpenFile(dir.FormerAddress(), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(url)
	if err := errors.Join(err, file.Truncate(int64(len(url))), file.Close()); err != nil {
		return err
	}
	return files.Rename(dir.FormerAddress(), dir.DaemonAddress())
}

func withdrawAddress(dir home.Dir) error {
	if err := files.Rename(dir.DaemonAddress(), dir.FormerAddress()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// listen takes the configured port. For 0 it prefers the last one, so that an open board finds the new daemon.
func listen(ctx context.Context, dir home.Dir, port int64) (net.Listener, error) {
	var sockets net.ListenConfig
	last, _ := os.ReadFile(dir.FormerAddress())
	if _, lastPort, ok := strings.Cut(string(last), "127.0.0.1:"); ok && port == 0 {
		if listener, err := sockets.Listen(ctx, "tcp", "127.0.0.1:"+lastPort); err == nil {
			return listener, nil
		}
	}
	listener, err := sockets.Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("port %d is taken or not allowed (%w); choose another with `belay config set port N` "+
			"or BELAY_PORT, where 0 picks a free one", port, errors.Unwrap(err))
	}
	return listener, nil
}

func ownerToken(dir home.Dir) (string, error) {
	stored, err := os.ReadFile(dir.OwnerToken())
	if token := strings.TrimSpace(string(stored)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text() + rand.Text()
	return token, files.Replace(dir.OwnerToken(), []byte(token+"\n"))
}
