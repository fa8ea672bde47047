package conversation

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"belay/backend/history/stores"
)

const (
	// keepFor is how long a tree outlives its last use.
	keepFor = 5 * time.Minute
	// clockGrain is how long a file may change without a new time on it.
	clockGrain = 2 * time.Second
)

// index is what is remembered of a transcript between requests.
type index struct {
	mu sync.Mutex
	// An epoch lasts while the file is the same one, and only grows past length. Sum is of all before that.
	epoch  int
	path   string
	info   fs.FileInfo
	length int64
	sum    uint32
	// settled means that info was old enough when sum was checked to show any change since.
	settled bool

	tree   *tree
	expiry *time.Timer
}

// snapshot is a transcript at one moment.
type snapshot struct {
	*file
	index *index
	epoch int
	nodes []node
	// torn means that an incomplete record follows.
	torn bool
	dir  string
}

// update reads what is new in a file, or all of one that was replaced.
func (x *index) update(ctx context.Context, f *file) (snap snapshot, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	defer func() {
		if err != nil && ctx.Err() == nil {
			x.tree = nil
		}
	}()
	defer stores.Contain(&err)
	settled := time.Since(f.info.ModTime()) > clockGrain
	if !x.holds(f) {
		x.epoch, x.length, x.sum, x.tree = x.epoch+1, 0, 0, nil
	}
	x.path, x.info, x.settled = f.path(), f.info, settled
	if x.tree == nil {
		x.tree = newTree(f)
	}
	if x.expiry == nil {
		x.expiry = time.AfterFunc(keepFor, func() {
			x.mu.Lock()
			defer x.mu.Unlock()
			x.tree = nil
		})
	}
	x.expiry.Reset(keepFor)
	if err := x.tree.read(ctx, f); err != nil {
		return snap, err
	}
	if end := x.tree.end; end > x.length {
		sum, err := extend(x.sum, f, x.length, end)
		if err != nil {
			return snap, err
		}
		x.sum, x.length = sum, end
	}
	rest := make([]byte, min(f.size-x.tree.end, 64))
	n, _ := f.ReadAt(rest, x.tree.end)
	torn := len(bytes.Trim(rest[:n], " \t\r\n\uFEFF")) > 0
	return snapshot{f, x, x.epoch, x.tree.nodes, torn, x.tree.dir}, nil
}

// holds reports whether a file is of the current epoch. So is a copy of it in another login's home, or in the archive.
func (x *index) holds(f *file) bool {
	if x.info == nil || f.size < x.length {
		return false
	}
	if x.path == f.path() && !os.SameFile(x.info, f.info) {
		return false
	} else if x.path == f.path() && x.settled && x.info.Size() == f.info.Size() && x.info.ModTime().Equal(f.info.ModTime()) {
		return true
	}
	sum, err := extend(0, f, 0, x.length)
	return err == nil && sum == x.sum
}

// abandon ends an epoch in which a record turned out to have changed.
func (x *index) abandon(epoch int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.epoch == epoch {
		x.info = nil
	}
}

// extend adds a range to a checksum. CRC-32 keeps up with the disk's cache, where SHA-256 would hold up each new line.
func extend(sum uint32, f io.ReaderAt, from, to int64) (uint32, error) {
	block := make([]byte, min(to-from, 128<<10))
	for from < to {
		n, err := f.ReadAt(block[:min(int64(len(block)), to-from)], from)
		if errors.Is(err, io.EOF) {
			return 0, errReplaced()
		} else if err != nil {
			return 0, err
		}
		sum, from = crc32.Update(sum, crc32.IEEETable, block[:n]), from+int64(n)
	}
	return sum, nil
}
