package changes

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"belay/backend/api/wire"
	"belay/backend/disk"
	"belay/backend/git"
)

const (
	mostFiles     = 3000
	mostFileBytes = 512 << 10
	mostBytes     = 4 << 20
)

// Diff compares the top of a checkout, untracked files too, with the last commit that it shares with any of the bases.
// With no base that exists, that is its HEAD. Stat leaves the patches out. It writes nothing to the repository.
func Diff(ctx context.Context, checkout git.Folder, stat bool, bases ...string) (wire.Diff, error) {
	scratch, err := disk.TempDir()
	if err != nil {
		return wire.Diff{}, err
	}
	defer os.RemoveAll(scratch)
	s, err := take(ctx, checkout, bases, scratch)
	if err != nil {
		return wire.Diff{}, err
	}
	diff := wire.Diff{Base: s.base, Changes: s.sum(), Files: make([]wire.DiffFile, min(len(s.files), mostFiles))}
	for i := range diff.Files {
		f := s.files[i].DiffFile
		if f.Path = visible(f.Path); f.From != nil {
			f.From = new(visible(*f.From))
		}
		diff.Files[i] = f
	}
	if stat || len(s.files) == 0 {
		return diff, nil
	}
	path := filepath.Join(s.objects, "patch") // On disk, so that its size is not the daemon's.
	if _, err := s.diff(ctx, "--patch", "--output="+path); err != nil {
		return diff, err
	}
	patch, err := os.Open(path)
	if err != nil {
		return diff, err
	}
	defer patch.Close()
	return diff, readPatches(bufio.NewReaderSize(patch, mostFileBytes), diff.Files)
}

// readPatches gives each file its hunks, as far as there is room. Git prints them in the order of the list.
func readPatches(patch *bufio.Reader, files []wire.DiffFile) error {
	var header string
	var hunks strings.Builder
	at, room, inHunks := -1, mostBytes, false
	for {
		line, err := patch.ReadSlice('\n')
		overlong := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			line = nil
			_, err = patch.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if bytes.HasPrefix(line, []byte("diff --git ")) {
			if inHunks = false; string(line) != header { // A file that became a link is printed twice.
				header, hunks = string(line), strings.Builder{}
				at++
			}
		}
		if at == len(files) {
			return nil
		} else if inHunks = inHunks || bytes.HasPrefix(line, []byte("@@")); !inHunks || at < 0 || files[at].Cut {
			continue
		}
		text := visible(strings.TrimSuffix(strings.TrimSuffix(string(line), "\n"), "\r")) + "\n"
		if files[at].Cut = overlong || len(text) > min(room, mostFileBytes-hunks.Len()); !files[at].Cut {
			hunks.WriteString(text)
			files[at].Patch, room = hunks.String(), room-len(text)
		}
	}
}

// visible makes one line inert. Unlike plain.Text it drops nothing, since a reviewer must see all that is in a file.
func visible(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, line)
}
