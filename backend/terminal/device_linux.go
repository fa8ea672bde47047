package terminal

import (
	"os"
	"strings"
	"syscall"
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
