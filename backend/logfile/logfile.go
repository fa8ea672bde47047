// Package logfile keeps the log of a program that runs for months from growing without end.
package logfile

import (
	"io"
	"os"

	"belay/backend/files"
)

// MaxSize is where a log starts again. What it held is then in a second file, whose name ends in ".1".
const MaxSize = 5 << 20

// Writer appends to a log. Its writes must come one at a time, as those of package log do.
type Writer struct {
	// File is open for appending. It stays the same file, so that it can be standard error, where a panic goes.
	File *os.File
	Path string
}

func (w Writer) Write(line []byte) (int, error) {
	if info, err := w.File.Stat(); err == nil && info.Size()+int64(len(line)) > MaxSize {
		_ = w.keep() // On a full disk the old lines give way to the new.
		_ = os.Truncate(w.Path, 0)
	}
	return w.File.Write(line)
}

func (w Writer) keep() error {
	log, err := os.Open(w.Path)
	if err != nil {
		return err
	}
	defer log.Close()
	return files.ReplaceWith(w.Path+".1", func(kept *os.File) error {
		_, err := io.Copy(kept, log)
		return err
	})
}
