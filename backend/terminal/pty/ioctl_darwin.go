package pty

import "golang.org/x/sys/unix"

const getModes, setModes = unix.TIOCGETA, unix.TIOCSETA

func discardInput(fd int) error { return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, unix.TCIFLUSH) }

func hasInput(fd int) bool {
	const fionread = 0x4004667f
	count, err := unix.IoctlGetInt(fd, fionread)
	return err == nil && count > 0
}
