package store

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// The layout of a write-ahead log: https://sqlite.org/fileformat2.html#the_write_ahead_log
const (
	walSuffix      = "-wal"
	walMagic       = 0x377f0682 // plus 1 if its checksums read words as big-endian
	walHeaderSize  = 32
	walFrameHeader = 24
)

// Files are all that make up the database at path. It comes first: if a move is cut short, it is missed, and not
// opened without its log.
func Files(path string) []string {
	return []string{path, path + walSuffix, path + "-shm", path + "-journal"}
}

// EmptyLog moves the write-ahead log's commits into the file. Close does that too, unless the file has been moved.
func (db *DB) EmptyLog(ctx context.Context) error {
	_, err := db.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// LogDamage says what is wrong with the write-ahead log of a database that nobody has open, or "". SQLite takes the
// first bad frame for the log's end, and would drop the commits after it without a word.
func LogDamage(path string) (string, error) {
	file, err := os.Open(path + walSuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	log, header := bufio.NewReader(file), make([]byte, walHeaderSize)
	if _, err := io.ReadFull(log, header); err != nil {
		return "", unlessEnd(err)
	}
	magic, pageSize := binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[8:])
	sum := walSum{order: binary.LittleEndian}
	if magic == walMagic+1 {
		sum.order = binary.BigEndian
	}
	if sum.add(header[:24]); magic&^1 != walMagic || pageSize > 1<<16 || !sum.is(header[24:]) {
		return "its write-ahead log has a bad header", nil
	}
	frame, salt := make([]byte, walFrameHeader+pageSize), header[16:24]
	firstBad, dropped := 0, 0
	for number := 1; dropped < 2; number++ { // A power cut can tear the last commit, which nobody was told of.
		if _, err := io.ReadFull(log, frame); err != nil {
			return "", unlessEnd(err)
		}
		sum.add(frame[:8])
		sum.add(frame[walFrameHeader:])
		current := bytes.Equal(frame[8:16], salt) // Any other is left from before the log began again.
		if firstBad == 0 && (!current || !sum.is(frame[16:])) {
			firstBad = number
		}
		if commits := binary.BigEndian.Uint32(frame[4:]) != 0; firstBad != 0 && current && commits {
			dropped++
		}
	}
	return fmt.Sprintf("frame %d of its write-ahead log is bad, and commits follow it", firstBad), nil
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

// walSum is the checksum that runs through the log.
type walSum struct {
	order         binary.ByteOrder
	first, second uint32
}

func (s *walSum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		s.first += s.order.Uint32(data) + s.second
		s.second += s.order.Uint32(data[4:]) + s.first
	}
}

func (s *walSum) is(stored []byte) bool {
	return s.first == binary.BigEndian.Uint32(stored) && s.second == binary.BigEndian.Uint32(stored[4:])
}
