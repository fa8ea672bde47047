package main

import (
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"slices"

	"github.com/gen2brain/beeep"

	"belay/backend/api/wire"
	"belay/backend/files"
)

// notifier shows each attention item once. It keeps the ids that it has dealt with in a file, for the next tray.
type notifier struct {
	path string
	show func(title, body string) error
	seen []int64
}

func newNotifier(path string, show func(title, body string) error) *notifier {
	n := &notifier{path: path, show: show}
	// With no readable record, an open item is better shown again than never.
	if saved, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(saved, &n.seen)
	}
	return n
}

// update takes the whole attention list. An item that comes while notifications are off is never shown later.
func (n *notifier) update(items []wire.Attention, enabled bool) error {
	before := n.seen
	n.seen = make([]int64, len(items))
	for i, item := range items {
		n.seen[i] = item.ID
	}
	if slices.Equal(before, n.seen) {
		return nil
	}
	record, err := json.Marshal(n.seen)
	if err != nil {
		return err
	}
	err = files.Replace(n.path, record)
	for _, item := range items {
		if enabled && !slices.Contains(before, item.ID) {
			err = errors.Join(err, n.show(item.Title, item.Detail))
		}
	}
	return err
}

func showNotification(title, body string) error {
	beeep.AppName = "Belay"
	title, body = notificationText(runtime.GOOS, title, body)
	return beeep.Notify(title, body, encodePNG(badge{}.draw()))
}
