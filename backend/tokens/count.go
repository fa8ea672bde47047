package tokens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"belay/backend/client"
	"belay/backend/history/stores"
)

const (
	// batchSize is about how many calls are written in one transaction, and so bounds the memory of a count.
	batchSize   = 20_000
	mostReaders = 4
)

// count reads what is new in some homes. What cannot be read is a problem, which stops nothing else.
func (s *Service) count(ctx context.Context, homes []stores.Home) (problems []string, err error) {
	jobs, problems, err := s.findWork(ctx, homes)
	if err != nil || len(jobs) == 0 {
		return problems, err
	}
	defer s.Stores.Hurry()()
	legs, err := s.owners(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var batch []reading
	var size int
	repos := stores.Repos{}
	for read := range readAll(ctx, jobs) {
		if read.err != nil && !errors.Is(read.err, fs.ErrNotExist) {
			problems = append(problems, fmt.Sprintf("%s: %v", filepath.Join(read.Home, read.Path), read.err))
		}
		if read.err != nil || err != nil {
			continue
		}
		if read.Repo == "" { // A worktree may be gone by the time of a report.
			read.Repo = repos.Of(read.dir)
		}
		if batch, size = append(batch, read), size+1+len(read.calls); size >= batchSize {
			if err = s.write(ctx, batch, legs); err != nil {
				cancel()
			}
			batch, size = nil, 0
		}
	}
	if err == nil {
		err = s.write(ctx, batch, legs)
	}
	slices.Sort(problems)
	return problems, err
}

// findWork lists the transcripts that have changed, oldest first, so that an original gets a lower id than its copies.
func (s *Service) findWork(ctx context.Context, homes []stores.Home) (jobs []job, problems []string, err error) {
	for _, home := range homes {
		if _, can := home.Client().(client.Counter); !can {
			continue
		}
		found, err := s.Stores.List(home)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", home.Dir, err))
		}
		if len(found) == 0 {
			continue
		} else if err := s.load(ctx); err != nil {
			return nil, nil, err
		}
		for i, stored := range found {
			fresh := source{Home: home.Dir, Path: stored.Path, Login: home.Login}
			if last := cmp.Or(s.sources[fresh.location()], &fresh); stored.Size > 0 && (last.Size != stored.Size || last.Modified != stored.Modified.UnixNano()) {
				jobs = append(jobs, job{home, &found[i], *last})
			}
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return a.stored.Modified.Compare(b.stored.Modified) })
	var lastID int64
	for _, each := range s.sources {
		lastID = max(lastID, each.ID)
	}
	for i := range jobs {
		if jobs[i].last.ID == 0 {
			lastID++
			jobs[i].last.ID = lastID
		}
	}
	return jobs, problems, nil
}

// readAll must be drained. Its readers run ahead while a batch is being written.
func readAll(ctx context.Context, jobs []job) <-chan reading {
	waiting, readings := make(chan *job, len(jobs)), make(chan reading, 2*batchSize/readingSize)
	for i := range jobs {
		waiting <- &jobs[i]
	}
	close(waiting)
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		readers.Go(func() {
			for next := range waiting {
				if ctx.Err() != nil {
					return
				} else if err := next.read(ctx, readings); err != nil {
					readings <- reading{source: next.last, err: err}
				}
			}
		})
	}
	go func() {
		readers.Wait()
		close(readings)
	}()
	return readings
}
