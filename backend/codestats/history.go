package codestats

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"
)

type commit struct {
	id, author string
	parents    []string
	at         time.Time
	// likeness stands for the author's address, the author's time and the subject, which a rebase keeps.
	likeness string
}

// history is the commits that a tip reaches, of those made since an instant.
type history struct {
	tip, mailmap string
	since        time.Time
	shallow      bool
	commits      map[string]commit
}

// list runs rev-list, which unlike log heeds none of the user's settings for display.
func (r *repository) list(ctx context.Context, mailmap string, args ...string) ([]commit, error) {
	args = append([]string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%ct%x00%P%x00%aN%x00%at %ae %s"}, args...)
	text, err := r.git.With("mailmap.file=", "mailmap.blob="+mailmap).Run(ctx, append(args, "--")...)
	var commits []commit
	for line := range strings.SplitSeq(text, "\n") {
		if fields := strings.SplitN(line, "\x00", 5); len(fields) == 5 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // A broken date is long ago.
			commits = append(commits, commit{
				id: fields[0], at: time.Unix(seconds, 0), parents: strings.Fields(fields[2]), author: fields[3],
				likeness: fmt.Sprintf("%.12x", sha256.Sum256([]byte(fields[4]))),
			})
		}
	}
	return commits, err
}

// readHistory brings r.history up to a tip. If the trunk has only grown, only the new commits are read.
func (r *repository) readHistory(ctx context.Context, tip string, since time.Time) error {
	old, fresh := r.history, history{tip: tip, since: since, commits: map[string]commit{}}
	if tip == "" {
		r.history = fresh
		return nil
	}
	facts, _ := r.git.Run(ctx, "rev-parse", "--is-shallow-repository", "--verify", "--quiet", tip+":.mailmap") // It fails if there is none.
	shallow, mailmap, _ := strings.Cut(facts, "\n")
	fresh.shallow, fresh.mailmap = shallow == "true", mailmap
	// Plain --since would stop at the first commit with an early date, and miss those behind it.
	args := []string{fmt.Sprintf("--since-as-filter=@%d +0000", since.Unix()), tip}
	if !old.shallow && !fresh.shallow && old.mailmap == mailmap && !since.Before(old.since) && r.grewFrom(ctx, old.tip, tip) {
		args, fresh.commits = append(args, "^"+old.tip), old.commits
	}
	commits, err := r.list(ctx, mailmap, args...)
	if err != nil {
		return err
	}
	maps.DeleteFunc(fresh.commits, func(_ string, c commit) bool { return c.at.Before(since) })
	for _, c := range commits {
		fresh.commits[c.id] = c
	}
	r.history = fresh
	return nil
}

func (r *repository) grewFrom(ctx context.Context, old, tip string) bool {
	if old == "" || old == tip {
		return old != ""
	}
	return r.git.IsAncestor(ctx, old, tip)
}

// lastBefore follows first parents from a commit to the first that was made before an instant. It is "" if none was.
func (h history) lastBefore(id string, end time.Time) string {
	for {
		c, recent := h.commits[id]
		if !recent || c.at.Before(end) {
			return id
		} else if len(c.parents) == 0 {
			return ""
		}
		id = c.parents[0]
	}
}
