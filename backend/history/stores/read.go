package stores

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"sync"
)

const (
	// MaxRecord is the most that is read as one record. A larger one is passed on as nil.
	MaxRecord = 128 << 20
	// markSpan is how much of each end of what was read a Mark vouches for.
	markSpan  = 4 << 10
	blockSize = 256 << 10
)

// Mark is where the reading of a file stopped. The zero Mark is the start of any file.
type Mark struct {
	Offset int64
	// Sum tells a file that was rewritten from one that grew.
	Sum uint32
}

// MarkAt marks an offset of a file.
func MarkAt(file io.ReaderAt, offset int64) (Mark, error) {
	span := min(offset, markSpan)
	ends := make([]byte, 2*span)
	_, first := file.ReadAt(ends[:span], 0)
	_, last := file.ReadAt(ends[span:], offset-span)
	return Mark{offset, crc32.ChecksumIEEE(ends)}, errors.Join(first, last)
}

// Holds reports whether a file still has what it had up to the mark, so that reading can go on from there.
func (m Mark) Holds(file io.ReaderAt) bool {
	now, err := MarkAt(file, m.Offset)
	return err == nil && now == m
}

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// giants lets one record larger than a block be in memory at a time, whoever reads.
var giants sync.Mutex

// Records calls each with every line that is not blank between two offsets, without its line end or a BOM, and with
// the offset after it, until each returns false. It returns the offset reached. A last line with no line end counts
// once it is whole JSON. A record is valid only during its call, which must not call Records.
func Records(file io.ReaderAt, from, to int64, each func(record []byte, next int64) bool) (int64, error) {
	block, _ := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for from < to {
		n, err := file.ReadAt(block[:min(blockSize, to-from)], from)
		if errors.Is(err, io.EOF) {
			to = from + int64(n) // It shrank meanwhile.
		} else if err != nil {
			return from, err
		}
		rest := block[:n]
		for end := bytes.IndexByte(rest, '\n'); end >= 0; end = bytes.IndexByte(rest, '\n') {
			from += int64(end + 1)
			if record := trim(rest[:end]); len(record) > 0 && !each(record, from) {
				return from, nil
			}
			rest = rest[end+1:]
		}
		if len(rest) == n && n > 0 {
			next, more, err := longRecord(file, block[:], from, to, each)
			if from = next; !more {
				return from, err
			}
		}
	}
	return from, nil
}

// longRecord reads a line that is longer than a block, or has no end. It is measured first, to be allocated once.
func longRecord(file io.ReaderAt, block []byte, from, to int64, each func([]byte, int64) bool) (next int64, more bool, err error) {
	ended := false
	for next = from; next < to && !ended; {
		n, err := file.ReadAt(block[:min(int64(len(block)), to-next)], next)
		if err != nil {
			return from, false, err
		}
		before, _, found := bytes.Cut(block[:n], []byte{'\n'})
		if next, ended = next+int64(len(before)), found; ended {
			next++
		}
	}
	if next-from > MaxRecord && !ended {
		return from, false, nil
	} else if next-from > MaxRecord {
		return next, each(nil, next), nil
	}
	if size := int(next - from); size <= len(block) {
		block = block[:size]
	} else {
		giants.Lock()
		defer giants.Unlock()
		block = make([]byte, size)
	}
	if _, err := file.ReadAt(block, from); err != nil {
		return from, false, err
	}
	record := trim(block)
	if !ended && (!bytes.HasSuffix(record, []byte("}")) || !json.Valid(record)) {
		return from, false, nil
	}
	return next, len(record) == 0 || each(record, next), nil
}

// Document reads a transcript that is one record. It is nil past MaxRecord.
func Document(file io.ReaderAt, size int64) ([]byte, error) {
	if size > MaxRecord {
		return nil, nil
	}
	whole := make([]byte, size)
	_, err := file.ReadAt(whole, 0)
	return trim(whole), err
}

func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }
