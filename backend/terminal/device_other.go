//go:build !linux

package terminal

import "os"

// Here Attach relays every byte.

func ownDevice() device { return device{} }

func (device) open() *os.File { return nil }
