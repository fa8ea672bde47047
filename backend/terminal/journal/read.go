package journal

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
)

// Read returns the entries after a number, in order. One that a crash left damaged is passed over.
func Read(dir string, after int64) ([]Entry, error) {
	// A listing made while entries arrive can hold one and miss an earlier one. A second has all up to the first's last.
	first, err := list(dir, after)
	if len(first) == 0 {
		return nil, err
	}
	numbers, err := list(dir, after)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, seq := range numbers {
		if seq > first[len(first)-1] {
			break
		}
		content, err := os.ReadFile(path(dir, seq))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if entry, whole := decode(content); whole && entry.Seq == seq {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func list(dir string, after int64) ([]int64, error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var numbers []int64
	for _, file := range files {
		if seq, err := strconv.ParseInt(file.Name(), 10, 64); err == nil && seq > after {
			numbers = append(numbers, seq)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}
