//go:build unix

package disk

import "syscall"

// freeBytes is not known for a file system that reports no size, as some network and FUSE ones do.
func freeBytes(folder string) (free uint64, known bool) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(folder, &stat)
	return stat.Bavail * uint64(stat.Bsize), err == nil && stat.Blocks > 0
}
