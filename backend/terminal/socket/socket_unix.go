//go:build unix

package socket

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// maxPath is the longest path that fits in a socket's address on every system.
const maxPath = 103

// Address is where the holder of a folder listens.
func Address(dir string) string { return filepath.Join(dir, "holder.sock") }

// reach calls use with a path to address that is short enough, through a link that lasts only for the call.
func reach(address string, use func(path string) error) error {
	if len(address) <= maxPath {
		return use(address)
	}
	folder, err := filepath.Abs(filepath.Dir(address))
	if err != nil {
		return err
	}
	temp, err := os.MkdirTemp("/tmp", "belay") // TMPDIR may be long too.
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	link := filepath.Join(temp, "to")
	if err := os.Symlink(folder, link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(address)))
}

type listener struct {
	*net.UnixListener
	address string
}

func (l listener) Close() error { return errors.Join(os.Remove(l.address), l.UnixListener.Close()) }

// Listen replaces whatever is at address, which must be in a folder that is private to the user.
func Listen(address string) (net.Listener, error) {
	_ = os.Remove(address)
	l := listener{address: address}
	if err := reach(address, func(path string) (err error) {
		l.UnixListener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
		return err
	}); err != nil {
		return nil, err
	}
	l.SetUnlinkOnClose(false)
	return l, os.Chmod(address, 0o600)
}

// Dial connects to a holder.
func Dial(ctx context.Context, address string) (*Conn, error) {
	var conn net.Conn
	err := reach(address, func(path string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) {
			return ErrNobody
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return Wrap(conn), nil
}
