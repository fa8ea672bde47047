package conversation

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"belay/backend/client"
	"belay/backend/fault"
	"belay/backend/history/stores"
)

// mostPrequels ends a chain that goes round in a circle.
const mostPrequels = 200

// file is an open transcript. It reads as one with the parts of others that it goes on from.
type file struct {
	stores.Located
	narrator client.Narrator
	info     fs.FileInfo
	pieces   []piece
	size     int64
	// headless means that a part which it goes on from is gone.
	headless bool
}

type piece struct {
	*os.File
	length int64
}

func openFile(at stores.Located) (*file, error) {
	narrator, readable := at.Home.Client().(client.Narrator)
	if !readable {
		return nil, fault.New(fault.Refused, "%s keeps no transcript that Belay can read; open %s in the client itself", at.Home.Login.Title(), at.ID)
	}
	own, err := at.Home.Open(at.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.New(fault.NotFound, "the transcript of %s is gone; `belay history` lists the others", at.ID)
	case errors.Is(err, stores.ErrUnsafe):
		return nil, fault.New(fault.Refused, "the transcript of %s is not read: %w", at.ID, stores.ErrUnsafe)
	case err != nil:
		return nil, fault.New(fault.Failed, "the transcript of %s cannot be read: %w", at.ID, err)
	}
	f := &file{Located: at, narrator: narrator}
	if f.info, err = own.Stat(); err != nil {
		return nil, errors.Join(err, own.Close())
	}
	f.prepend(own, f.info.Size())
	if sequel, can := narrator.(client.Sequel); can {
		f.headless = !f.addPrequels(sequel)
	}
	return f, nil
}

func (f *file) prepend(opened *os.File, length int64) {
	f.pieces, f.size = append([]piece{{opened, length}}, f.pieces...), f.size+length
}

func (f *file) addPrequels(sequel client.Sequel) (whole bool) {
	for seen := map[string]bool{f.Path: true}; len(seen) < mostPrequels; {
		var header []byte
		_, _ = stores.Records(f.pieces[0], 0, f.pieces[0].length, func(record []byte, _ int64) bool {
			header = append(header, record...)
			return false
		}) // Indexing meets the same error.
		path, length, err := sequel.Prequel(homeFS{f.Home}, header)
		if path == "" || seen[path] {
			return path == "" && err == nil
		}
		earlier, err := f.Home.Open(path)
		if err != nil {
			return false
		}
		if info, err := earlier.Stat(); err != nil || length <= 0 || length > info.Size() {
			_ = earlier.Close()
			return false
		}
		f.prepend(earlier, length)
		seen[path] = true
	}
	return false
}

type homeFS struct{ stores.Home }

func (h homeFS) Open(name string) (fs.File, error) {
	opened, err := h.Home.Open(name)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

func (f *file) path() string { return filepath.Join(f.Home.Dir, f.Path) }

// ReadAt implements io.ReaderAt. It sees nothing that was written after the opening.
func (f *file) ReadAt(into []byte, offset int64) (n int, err error) {
	for _, each := range f.pieces {
		if offset < each.length && n < len(into) {
			read, err := each.ReadAt(into[n:n+int(min(int64(len(into)-n), each.length-offset))], offset)
			if n += read; err != nil {
				return n, err
			}
		}
		offset = max(0, offset-each.length)
	}
	if n < len(into) {
		return n, io.EOF
	}
	return n, nil
}

func (f *file) close() {
	for _, each := range f.pieces {
		_ = each.Close() // Nothing was written.
	}
}
