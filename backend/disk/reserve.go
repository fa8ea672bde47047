// Package disk keeps a little room in hand, so that Belay can still start, and say so, when its disk is full.
package disk

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

const (
	reserveName = "reserve"
	reserveSize = 1 << 20
	// With less than leastFree a transaction may not fit. With ampleFree there is room for the reserve too.
	leastFree, ampleFree = 256 << 10, 3 * reserveSize
)

// Tend gives up a folder's reserve if its disk is full, and makes it again when there is room. It reports whether the
// disk is full, which it is for as long as the reserve cannot be had.
func Tend(folder string) (full bool) {
	free, known := freeBytes(folder)
	return known && tend(filepath.Join(folder, reserveName), free)
}

// IsFull is Tend's answer, and changes nothing.
func IsFull(folder string) bool {
	free, known := freeBytes(folder)
	return known && isFull(filepath.Join(folder, reserveName), free)
}

// ErrFull is for a step that waits for room, and is tried again.
var ErrFull = errors.New("the disk is full")

func isFull(reserve string, free uint64) bool {
	return free < leastFree || free < ampleFree && !isWhole(reserve)
}

func isWhole(reserve string) bool {
	info, err := os.Stat(reserve)
	return err == nil && info.Size() == reserveSize
}

func tend(reserve string, free uint64) (full bool) {
	if full = isFull(reserve, free); full {
		_ = os.Remove(reserve) // It may have been spent already.
	} else if !isWhole(reserve) {
		noise := make([]byte, reserveSize) // A file system may compress zeros to nothing.
		_, _ = rand.Read(noise)
		_ = os.WriteFile(reserve, noise, 0o600) // The next look tries again.
	}
	return full
}
