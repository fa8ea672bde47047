package pty

import (
	"errors"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TCGETS, unix.TCSETS

func discardInput(fd int) error { return unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }

// hasInput polls, because a count would miss input that the kernel is still passing across.
func hasInput(fd int) bool {
	for {
		asked := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		if _, err := unix.Poll(asked, 0); !errors.Is(err, unix.EINTR) {
			return asked[0].Revents&unix.POLLIN != 0
		}
	}
}
