package terminal

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"belay/backend/terminal/pty"
)

// ownDevice names this process's terminal, if it is a pseudo-terminal that both input and output go to.
func ownDevice() device {
	path, _ := os.Readlink("/proc/self/fd/0")
	if named := identify(path, os.Stdin); strings.HasPrefix(path, "/dev/pts/") && named == identify(path, os.Stdout) {
		return named
	}
	return device{}
}

func identify(path string, file *os.File) device {
	if info, err := file.Stat(); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			return device{path, stat.Dev, stat.Ino}
		}
	}
	return device{}
}

// open returns nil if the terminal is out of reach, as it is after su or from another container.
func (d device) open() *os.File {
	file, err := os.OpenFile(d.Path, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil
	}
	if identify(d.Path, file) != d {
		_ = file.Close()
		return nil
	}
	return file
}

// Job control does not keep the holder off a terminal, which is not its own. So before it reads or writes, it looks
// whether a shell has taken the terminal out of raw mode, as one does when Attach is stopped from outside.

func (b *borrowed) Read(buffer []byte) (n int, err error) {
	waitErr := b.raw.Read(func(fd uintptr) (done bool) {
		if pty.SendsSignals(int(fd)) {
			n, err = 0, ErrDetached
		} else {
			n, err = syscall.Read(int(fd), buffer)
		}
		return !errors.Is(err, syscall.EAGAIN)
	})
	if n > 0 {
		return n, nil
	}
	return 0, cmp.Or(waitErr, err, io.EOF)
}

func (b *borrowed) Write(data []byte) (int, error) {
	var reclaimed bool
	if _ = b.raw.Control(func(fd uintptr) { reclaimed = pty.SendsSignals(int(fd)) }); reclaimed {
		b.giveBack()
	}
	return b.File.Write(data)
}
