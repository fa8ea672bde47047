package codex

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // The driver.

	"belay/backend/client"
)

// repoint tells a home which rollout a conversation is in now. A rewind starts a new one under the same id, and a
// home that knew the conversation before would resume the old one without a word.
func repoint(home string, conversation client.ConversationSeen) error {
	if rollouts, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*-"+conversation.ID+"*.jsonl"); len(rollouts) < 2 {
		return nil
	}
	indexes, _ := fs.Glob(os.DirFS(home), "state_*.sqlite")
	for _, name := range indexes {
		path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(home, name)), "/")
		source := url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw&_pragma=busy_timeout(10000)"}
		index, err := sql.Open("sqlite", source.String())
		if err == nil {
			_, err = index.ExecContext(context.Background(),
				`UPDATE threads SET rollout_path = ? WHERE id = ?`, conversation.Transcript, conversation.ID)
			err = errors.Join(err, index.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
