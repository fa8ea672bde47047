package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/fixtures/sized"
)

func TestAFileThatIsTooLargeIsRefused(t *testing.T) {
	_, err := ReadText(sized.File(t, filepath.Join(t.TempDir(), "large"), "", maxSize+1))
	sized.Refused(t, err, "larger than 128 MiB")
}

func TestALineThatIsTooLongIsPassedOver(t *testing.T) {
	long := strings.Repeat("x", 200_000) + "\n"
	path := sized.File(t, filepath.Join(t.TempDir(), "lines"), long, int64(len(long))+maxSize)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString("\nlast\ntorn"); err != nil {
		t.Fatal(err)
	}
	var lines []string
	offset, err := Lines(path, 0, func(line []byte) { lines = append(lines, string(line)) })
	if !slices.Equal(lines, []string{long, "last\n"}) || offset != int64(len(long))+maxSize+6 || err != nil {
		t.Errorf("got %.20q up to %d, %v", lines, offset, err)
	}
}
