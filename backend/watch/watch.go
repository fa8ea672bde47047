// Package watch shares one fsnotify watcher, since systems allow a user only a few.
package watch

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// Files tells of changes to files.
type Files struct {
	watcher *fsnotify.Watcher

	mu        sync.Mutex
	listeners map[string]map[*func(string)]bool
}

// Start watches until ctx ends.
func Start(ctx context.Context) (*Files, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	f := &Files{watcher: watcher, listeners: map[string]map[*func(string)]bool{}}
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case change := <-watcher.Events:
				f.tell(change)
			case err := <-watcher.Errors:
				slog.WarnContext(ctx, "changes to files may have been missed", "error", err)
				f.tellAll()
			}
		}
	}()
	return f, nil
}

func (f *Files) tell(change fsnotify.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if change.Has(fsnotify.Remove|fsnotify.Rename) && f.listeners[change.Name] != nil {
		_ = f.watcher.Add(change.Name) // A file that was replaced is a new one to the system.
	}
	for _, path := range []string{change.Name, filepath.Dir(change.Name)} {
		for changed := range f.listeners[path] {
			(*changed)(change.Name)
		}
	}
}

// tellAll also watches each path anew, since what was missed may be that it was replaced.
func (f *Files) tellAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for path, listeners := range f.listeners {
		_ = f.watcher.Add(path) // It may have gone.
		for changed := range listeners {
			(*changed)(path)
		}
	}
}

// Add calls changed, which must not block, whenever an existing file, or one in an existing folder, changes, until stop is called.
func (f *Files) Add(path string, changed func()) (stop func(), err error) {
	return f.AddNamed(path, func(string) { changed() })
}

// AddNamed is Add for a caller that wants the path of what changed. It is the watched path when that is not known.
func (f *Files) AddNamed(path string, changed func(path string)) (stop func(), err error) {
	path = filepath.Clean(path)
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.watcher.Add(path); err != nil {
		return nil, err
	}
	if f.listeners[path] == nil {
		f.listeners[path] = map[*func(string)]bool{}
	}
	f.listeners[path][&changed] = true
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.listeners[path], &changed)
		if len(f.listeners[path]) == 0 {
			delete(f.listeners, path)
			_ = f.watcher.Remove(path) // A deleted file's watch is already gone.
		}
	}, nil
}
