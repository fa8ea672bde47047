package logfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestALogKeepsItsLatestLinesInTwoFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	half := func(letter byte) []byte { return bytes.Repeat([]byte{letter}, MaxSize/2) }
	for _, letter := range []byte("abcde") {
		_, failure := Writer{file, path}.Write(half(letter))
		err = errors.Join(err, failure)
	}
	_, failure := file.WriteString("panic") // It goes past the writer.
	latest, _ := os.ReadFile(path)
	older, _ := os.ReadFile(path + ".1")
	if err := errors.Join(err, failure); err != nil || string(latest) != string(half('e'))+"panic" || !bytes.Equal(older, append(half('c'), half('d')...)) {
		t.Errorf("the files have %d and %d bytes: %v", len(latest), len(older), err)
	}
}
