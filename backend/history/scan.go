package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"slices"

	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/store"
)

const (
	// A glance reads this much of each end of a transcript, and more of its start if it has found no title there.
	glanceSize, longGlanceSize = 48 << 10, 256 << 10
	scanBatch                  = 100
)

// seen is enough of a row to tell that its conversation has not changed.
type seen struct {
	ID, Stamp int64
	Gone      bool
}

func stampOf(home stores.Home, stored client.Stored) int64 {
	hash, known := fnv.New64a(), stored.Known
	_, _ = fmt.Fprintln(hash, home.Login, stored.Size, stored.Modified.UnixNano(), stored.PID, known.ID, known.Parent, known.Name,
		known.Generated, known.Prompt, known.Dir, known.Repo, known.Branch, known.Updated.UnixNano(), known.Hidden)
	return int64(hash.Sum64() >> 1)
}

// scan brings the rows of some homes up to date. A store that fails keeps its rows, and the others go on.
func (s *Service) scan(ctx context.Context, homes []stores.Home, full bool) error {
	if err := s.listing.take(ctx); err != nil {
		return err
	}
	defer s.listing.release()
	defer s.reader.Poke()
	if full {
		if err := s.dropText(ctx, `stamp = 0,`); err != nil {
			return err
		}
		clear(s.seen)
	}
	defer s.begin(listing, 0)()
	repos := stores.Repos{}
	for _, home := range homes {
		if err := s.scanHome(ctx, home, repos); err != nil {
			delete(s.seen, home)
			return err
		}
	}
	return s.dropLostHomes(ctx)
}

func (s *Service) seenIn(ctx context.Context, home stores.Home) (map[string]seen, error) {
	if s.seen[home] != nil {
		return s.seen[home], nil
	}
	rows, err := store.All[row](ctx, s.db, `SELECT id, path, stamp, gone FROM conversations WHERE client = ? AND home = ?`,
		home.Login.ClientName(), home.Dir)
	if err != nil {
		return nil, err
	}
	s.seen[home] = make(map[string]seen, len(rows))
	for _, r := range rows {
		s.seen[home][r.Path] = seen{r.ID, r.Stamp, r.Gone}
	}
	return s.seen[home], nil
}

func (s *Service) scanHome(ctx context.Context, home stores.Home, repos stores.Repos) error {
	before, err := s.seenIn(ctx, home)
	if err != nil {
		return err
	}
	found, failure := s.Stores.List(home)
	if s.fail(failureKey{home: home}, failure); failure != nil {
		return nil
	}
	present := make(map[string]bool, len(found))
	changed := slices.DeleteFunc(found, func(stored client.Stored) bool {
		present[stored.Path] = true
		was := before[stored.Path]
		return !was.Gone && was.Stamp == stampOf(home, stored)
	})
	slices.SortFunc(changed, func(a, b client.Stored) int { return b.Modified.Compare(a.Modified) })
	s.advance(listing, 0, int64(len(changed)))
	for batch := range slices.Chunk(changed, scanBatch) {
		if err := s.update(ctx, home, batch, repos); err != nil {
			return err
		}
		s.advance(listing, int64(len(batch)), 0)
	}
	var missing []int64
	for path, was := range before {
		if !present[path] && !was.Gone {
			missing = append(missing, was.ID)
			s.fail(failureKey{home, path}, nil)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	delete(s.seen, home)
	return s.lose(ctx, `id IN (SELECT value FROM json_each(?))`, store.JSON[[]int64]{V: missing})
}

// update stores a glance at each conversation, and leaves the rest of its text to the reader.
func (s *Service) update(ctx context.Context, home stores.Home, batch []client.Stored, repos stores.Repos) error {
	rows, known := make([]row, len(batch)), s.seen[home]
	for i, stored := range batch {
		r := &rows[i]
		if was, exists := known[stored.Path]; exists {
			var err error
			if *r, _, err = store.One[row](ctx, s.db, `SELECT * FROM conversations WHERE id = ?`, was.ID); err != nil {
				return err
			}
		}
		written := r.Size != stored.Size || r.Modified != stored.Modified.UnixNano() || r.Gone || r.Stamp == 0
		if r.Unread = 0; written && (r.Size >= stored.Size || stored.Whole) { // It did not just grow, so the change may be anywhere.
			r.Epoch++
		}
		r.Client, r.Login, r.Home, r.Path, r.Whole = home.Login.ClientName(), home.Login, home.Dir, stored.Path, stored.Whole
		r.Size, r.Modified, r.Stamp, r.PID = stored.Size, stored.Modified.UnixNano(), stampOf(home, stored), stored.PID
		if r.Known.V = scrubbed(stored.Known); written && r.skimmer() != nil {
			r.Unread = 1
		}
		summary, failure := r.glance()
		s.fail(failureKey{home, r.Path}, failure)
		if _, unopened := errors.AsType[*fs.PathError](failure); unopened {
			r.Stamp = 0 // A lock or a permission can pass with no change to the file, so the next scan tries again.
		}
		r.describe(scrubbed(summary), repos)
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		for _, r := range rows {
			if r.ID == 0 {
				r.ID = tx.Save(ctx, `INSERT INTO conversations (client, login, home, path, whole, size, modified, stamp, pid, key, parent,
						title, dir, repo, branch, started, updated, hidden, haystack, known, skimmed, unread, unkept)
					VALUES (:client, :login, :home, :path, :whole, :size, :modified, :stamp, :pid, :key, :parent,
						:title, :dir, :repo, :branch, :started, :updated, :hidden, :haystack, :known, '{}', :unread, :unread)`, r)
			} else {
				tx.Save(ctx, `UPDATE conversations SET login = :login, whole = :whole, size = :size, modified = :modified, stamp = :stamp,
					pid = :pid, known = :known, gone = 0, unread = unread + :unread, unkept = unkept + :unread,
					epoch = :epoch, `+describedColumns+` WHERE id = :id`, r)
			}
			known[r.Path] = seen{ID: r.ID, Stamp: r.Stamp}
		}
		return nil
	})
}

// glance summarises a transcript from its ends, or from where reading stopped.
func (r row) glance() (summary client.Summary, err error) {
	defer stores.Contain(&err)
	skimmer := r.skimmer()
	if skimmer == nil {
		return summary, nil
	}
	file, err := r.home().Open(r.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return summary, nil
	} else if err != nil {
		return summary, err
	}
	defer file.Close()
	if r.Whole {
		record, err := stores.Document(file, r.Size)
		skimmer.Skim(&summary, record)
		return summary, err
	}
	var from int64
	if r.resumes(file) {
		summary, from = r.Skimmed.V, r.ReadTo
	} else if from, err = stores.Records(file, 0, min(r.Size, longGlanceSize), func(record []byte, next int64) bool {
		skimmer.Skim(&summary, record)
		return next < glanceSize || cmp.Or(summary.Name, summary.Generated, summary.Prompt) == ""
	}); err != nil {
		return summary, err
	}
	midLine := from < r.Size-glanceSize
	_, err = stores.Records(file, max(from, r.Size-glanceSize), r.Size, func(record []byte, _ int64) bool {
		if !midLine {
			skimmer.Skim(&summary, record)
		}
		midLine = false
		return true
	})
	return summary, err
}

// resumes reports whether what has been read of a transcript still stands.
func (r row) resumes(file *os.File) bool {
	return r.ReadTo > 0 && r.ReadEpoch == r.Epoch && r.read().Holds(file)
}

// lose drops the rows of conversations that have left their store, unless the archive has them.
func (s *Service) lose(ctx context.Context, where string, args ...any) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `UPDATE conversations SET gone = 1, pid = 0, unkept = 0 WHERE kept_to > 0 AND `+where, args...)
		ids, err := store.All[int64](ctx, tx, `DELETE FROM conversations WHERE kept_to = 0 AND `+where+` RETURNING id`, args...)
		for _, id := range ids {
			unsay(ctx, tx, id)
		}
		return err
	})
}

// dropLostHomes loses the conversations of a login that was removed, or a home that was deleted.
func (s *Service) dropLostHomes(ctx context.Context) error {
	homes, err := s.Stores.Homes(ctx)
	if err != nil || s.knownHomes != nil && slices.Equal(homes, s.knownHomes) {
		return err
	}
	names := []string{}
	for _, home := range homes {
		names = append(names, home.Login.ClientName()+":"+home.Dir)
	}
	clear(s.seen)
	if err := s.lose(ctx, `client || ':' || home NOT IN (SELECT value FROM json_each(?))`, store.JSON[[]string]{V: names}); err != nil {
		return err
	}
	s.knownHomes = append([]stores.Home{}, homes...)
	return nil
}
