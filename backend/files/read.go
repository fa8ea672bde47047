package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is the most that is held of a file, or of one of its lines. A link may lead to a device that never ends.
const maxSize = 128 << 20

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
	limited := &io.LimitedReader{R: file, N: maxSize + 1}
	if info, err := file.Stat(); err == nil && info.Size() > maxSize {
		limited.N = 0
	}
	text, err := Text(limited)
	if limited.N == 0 {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxSize>>20)
	}
	return text, err
}

// Lines calls each with every complete line from offset on, and returns the offset after the last.
// A half-written line is left for the next call, and a file that shrank is read from its start.
// A line that is too long to hold is passed over.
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
		line, length, err := readLine(reader)
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil {
			return offset, err
		}
		if offset += length; line != nil {
			each(line)
		}
	}
}

// readLine gives only the length of a line that is too long.
func readLine(reader *bufio.Reader) (line []byte, length int64, err error) {
	var pieces [][]byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		line, err = reader.ReadSlice('\n')
		if length += int64(len(line)); length <= maxSize {
			pieces = append(pieces, bytes.Clone(line))
		}
	}
	switch {
	case err != nil || length > maxSize:
		return nil, length, err
	case len(pieces) == 1:
		return pieces[0], length, nil
	}
	return bytes.Join(pieces, nil), length, nil
}
