// Package disk keeps a little room in hand, so that Belay can still start, and say so, when its disk is full.
package disk

import (
	"crypto/rand"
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

func tend(reserve string, free uint64) (full bool) {
	info, err := os.Stat(reserve)
	switch {
	case free < leastFree:
		_ = os.Remove(reserve) // It may have been spent already.
		return true
	case err == nil && info.Size() == reserveSize:
		return false
	case free < ampleFree:
		return true
	}
	noise := make([]byte, reserveSize) // A file system may compress zeros to nothing.
	_, _ = rand.Read(noise)
	_ = os.WriteFile(reserve, noise, 0o600) // The next look tries again.
	return false
}
