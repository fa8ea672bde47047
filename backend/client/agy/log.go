package agy

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
)

// logLine matches "E1120 16:53:48.324666   45692 errorreport.go:285] message": severity, time and message.
var logLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([IWEF])(\d{4} \d\d:\d\d:\d\d\.\d{6}) [^\]]{1,200}\] (.*)`)
})

// ReadRecord implements client.TranscriptReader for agy's log. Its conversations are in a database of its own.
func (c Client) ReadRecord(line []byte, zone *time.Location) (time.Time, []client.Fact) {
	match := logLine().FindStringSubmatch(strings.TrimSpace(string(line)))
	if match == nil {
		return time.Time{}, nil
	}
	at, message := latest(match[2], time.Now().In(zone)), match[3]
	if id, created := strings.CutPrefix(message, "Created conversation "); created {
		return at, []client.Fact{client.ConversationSeen{ID: id}}
	}
	if match[1] != "E" {
		return at, nil
	}
	// It also logs errors from which it recovers, such as a missing login while it starts.
	cause, fatal := strings.CutPrefix(message, "agent executor error: ")
	if failure := c.ClassifyError(cause, at); fatal || failure.Class == client.ClassWall {
		return at, []client.Fact{client.Failed{Failure: failure}, client.TurnEnded{}}
	}
	return at, nil
}

// latest supplies the year, which the log leaves out.
func latest(stamp string, now time.Time) time.Time {
	for year := now.Year(); year >= now.Year()-1; year-- {
		at, err := time.ParseInLocation("2006 0102 15:04:05", fmt.Sprint(year, " ", stamp), now.Location())
		if err == nil && at.Before(now.Add(24*time.Hour)) {
			return at
		}
	}
	return time.Time{}
}

// Digest implements client.TranscriptReader. The log has the person's prompts and nothing of the replies.
func (Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	if dir := filepath.Dir(conversation.Transcript); filepath.Base(dir) == databases {
		return promptsOf(filepath.Dir(dir), conversation.ID), nil
	}
	var gathered digest.Builder
	_, err := files.Lines(conversation.Transcript, 0, func(line []byte) {
		match := logLine().FindStringSubmatch(strings.TrimSpace(string(line)))
		if match == nil {
			return
		}
		if quoted, found := strings.CutPrefix(match[3], "HandleUserInput called with text: "); found {
			prompt, _ := strconv.Unquote(quoted)
			gathered.Prompt(prompt)
		}
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Antigravity CLI's log: %w", err)
	}
	return gathered.Digest(), nil
}
