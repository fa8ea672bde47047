package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/mail"
)

// maxAddedFile is above any message, task or template, which the daemon measures: UTF-16 and CRLF take more bytes on disk.
const maxAddedFile = 256<<10 + 4

// readInput reads a file, or standard input for "-". More than most bytes are refused as over the limit in words.
func readInput(path string, most int64, read func(io.Reader) ([]byte, error), limit string) ([]byte, error) {
	input := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	limited := &io.LimitedReader{R: input, N: most + 1}
	content, err := read(limited)
	if limited.N == 0 {
		return nil, fault.New(fault.Refused, "that is over the limit of %s", limit)
	}
	return content, err
}

func messageLimit() string {
	return fmt.Sprintf("%d KiB for a message; send the file's path instead", mail.MaxBody>>10)
}

// withFile adds a file's text to that of a message or a task.
func withFile(text, path, limit string) (string, error) {
	if path == "" {
		return text, nil
	}
	content, err := readInput(path, maxAddedFile, files.Text, limit)
	if err != nil {
		return "", err
	} else if bytes.IndexByte(content, 0) >= 0 {
		return "", fault.New(fault.Usage, "%s is not text; send its path instead", path)
	}
	if text != "" {
		text += "\n\n"
	}
	return text + strings.ReplaceAll(string(content), "\r\n", "\n"), nil
}
