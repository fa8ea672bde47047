package disk

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
)

// roomForScratch is more than one job's files come to, so that they never take the database's room.
const roomForScratch = 1 << 30

// scratch is the folder that this process has claimed, if any.
var scratch atomic.Pointer[string]

// ClaimScratch makes a folder the place for this process's temporary files, and removes those that an earlier claim
// left. Release removes this one's. Only one process at a time may claim a folder.
func ClaimScratch(folder string) (release func()) {
	sweep := func() { // What cannot be removed now is tried again by the next claim.
		_ = os.RemoveAll(folder)
		spilled, _ := fs.Glob(os.DirFS(os.TempDir()), spillPrefix(folder)+"*")
		for _, name := range spilled {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), name))
		}
	}
	sweep()
	scratch.Store(&folder)
	return func() {
		scratch.Store(nil)
		sweep()
	}
}

// TempDir makes a private folder, which the caller removes. It is in the claimed folder if that has ample room, and
// otherwise in the system's temporary folder, under a name that the next claim knows.
func TempDir() (string, error) {
	folder := scratch.Load()
	if folder == nil {
		return os.MkdirTemp("", "belay-")
	}
	free, known := freeBytes(filepath.Dir(*folder))
	return tempDir(*folder, !known || free >= roomForScratch)
}

func tempDir(folder string, roomy bool) (string, error) {
	if roomy {
		_ = os.Mkdir(folder, 0o700) // It may be there already.
		if dir, err := os.MkdirTemp(folder, ""); err == nil {
			return dir, nil
		}
	}
	return os.MkdirTemp("", spillPrefix(folder))
}

func spillPrefix(folder string) string {
	return fmt.Sprintf("belay-%.6x-", sha256.Sum256([]byte(folder)))
}
