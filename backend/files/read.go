package files

import (
	"bufio"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns what an editor saved into UTF-8, following a byte order mark if there is one.
func Text(r io.Reader) ([]byte, error) {
	return io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

// ReadText is Text for a file.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Text(file)
}

// Lines calls each with every complete line from offset on, however long, and returns the offset after the last.
// A half-written line is left for the next call, and a file that shrank is read from its start.
func Lines(path string, offset int64, each func(line []byte)) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return offset, err
	}
	if info.Size() < offset {
		offset = 0
	}
	reader := bufio.NewReaderSize(io.NewSectionReader(file, offset, info.Size()-offset), 64<<10)
	for {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil {
			return offset, err
		}
		offset += int64(len(line))
		each(line)
	}
}
