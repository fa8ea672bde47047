package tokens

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"time"

	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/plain"
)

const (
	// readingSize is how many calls a reader gathers before it passes them on.
	readingSize = 250
	// mostSkimmed is how many records at the top of a transcript may say whose it is and where it ran.
	mostSkimmed = 50
	// mostTokens is far above any real figure, and keeps sums from overflowing.
	mostTokens = 1 << 40
)

// source is a transcript, and how far it has been read.
type source struct {
	ID         int64
	Home, Path string
	Login      login.ID
	// Conversation and Parent are the client's own ids.
	Conversation, Parent, Repo string
	// Size and Modified are zero until the file has been read to its end.
	Size, Modified int64
	stores.Mark
	Tally string
}

type location struct{ client, home, path string }

func (s *source) location() location { return location{s.Login.ClientName(), s.Home, s.Path} }

type job struct {
	home   stores.Home
	stored *client.Stored
	last   source
}

// reading is a stretch of a transcript, with its source as of the end of that stretch.
type reading struct {
	source
	dir   string
	calls []sight
	err   error
}

// sight is a client.Call made small.
type sight struct {
	id, at int64
	model  string
	client.Tokens
	step *client.Step
}

// reader goes through one transcript.
type reader struct {
	*job
	reading
	file    *os.File
	tally   client.Tally
	summary client.Summary
	records int
	latest  time.Time
}

func (j *job) read(ctx context.Context, readings chan<- reading) (err error) {
	defer stores.Contain(&err)
	counter, _ := j.home.Client().(client.Counter)
	r := reader{job: j, reading: reading{source: j.last}, tally: counter.Tally(j.stored.Known), summary: j.stored.Known, latest: j.stored.Modified}
	if r.file, err = j.home.Open(j.stored.Path); err != nil {
		return err
	}
	defer r.file.Close()
	// A file that changed and did not grow was rewritten. Reading a call again is harmless.
	if j.stored.Whole || j.stored.Size <= r.Size || !r.Holds(r.file) || json.Unmarshal([]byte(r.Tally), r.tally) != nil {
		r.Mark = stores.Mark{}
	}
	r.Size, r.Modified = 0, 0
	for more := r.tally != nil; more && ctx.Err() == nil; {
		if more, err = r.readStretch(); err != nil {
			return err
		} else if more {
			readings <- r.reading
			r.calls = nil
		}
	}
	if ctx.Err() == nil {
		r.Size, r.Modified = j.stored.Size, j.stored.Modified.UnixNano()
		readings <- r.reading
	}
	return nil
}

func (r *reader) readStretch() (more bool, err error) {
	if r.stored.Whole {
		var document []byte
		document, err = stores.Document(r.file, r.stored.Size)
		r.take(document)
		return false, err
	}
	end, err := stores.Records(r.file, r.Offset, r.stored.Size, func(record []byte, _ int64) bool {
		r.take(record)
		more = len(r.calls) >= readingSize
		return !more
	})
	if err != nil {
		return false, err
	}
	state, err := json.Marshal(r.tally)
	if err != nil {
		return false, err
	}
	r.Tally = string(state)
	r.Mark, err = stores.MarkAt(r.file, end)
	return more, err
}

func (r *reader) take(record []byte) {
	if r.records++; r.records == 1 || r.records <= mostSkimmed && r.Repo == "" && r.dir == "" {
		r.identify(record)
	}
	for _, call := range r.tally.Read(record) {
		if year := call.At.Year(); year >= 2000 && year < 2200 {
			r.latest = call.At
		}
		tokens := combine(call.Tokens, client.Tokens{}, func(n, _ int64) int64 { return min(max(n, 0), mostTokens) })
		tokens.CacheWriteHour = min(tokens.CacheWriteHour, tokens.CacheWrite)
		if tokens == (client.Tokens{}) {
			continue
		}
		seen := sight{hash(r.Login.ClientName() + ":" + call.Key), r.latest.UnixMilli(), call.Model, tokens, call.Step}
		if last := len(r.calls) - 1; last >= 0 && r.calls[last].id == seen.id && r.calls[last].at <= seen.at {
			r.calls[last].Tokens = largest(r.calls[last].Tokens, tokens)
		} else if r.calls = append(r.calls, seen); len(seen.model) > 100 {
			r.calls[last+1].model = plain.Line(seen.model, 100)
		}
	}
}

// identify keeps what an earlier read found, since a later record may name a folder that the shell has moved to.
func (r *reader) identify(record []byte) {
	if skimmer, can := r.home.Client().(client.Skimmer); can {
		skimmer.Skim(&r.summary, record)
	}
	known := r.stored.Known
	r.Conversation, r.Parent = cmp.Or(known.ID, r.Conversation, r.summary.ID), cmp.Or(known.Parent, r.Parent, r.summary.Parent)
	r.dir = cmp.Or(known.Repo, r.summary.Repo, known.Dir, r.summary.Dir)
}

// hash makes an id of a key. Among ten million calls, the chance that any two share one is 1 in 180,000.
func hash(key string) int64 {
	sum := sha256.Sum256([]byte(key))
	return int64(binary.BigEndian.Uint64(sum[:]) & math.MaxInt64)
}

func combine(a, b client.Tokens, each func(a, b int64) int64) client.Tokens {
	return client.Tokens{
		Input: each(a.Input, b.Input), Output: each(a.Output, b.Output), CacheRead: each(a.CacheRead, b.CacheRead),
		CacheWrite: each(a.CacheWrite, b.CacheWrite), CacheWriteHour: each(a.CacheWriteHour, b.CacheWriteHour),
	}
}

func largest(a, b client.Tokens) client.Tokens {
	return combine(a, b, func(a, b int64) int64 { return max(a, b) })
}

func plus(a, b client.Tokens) client.Tokens {
	return combine(a, b, func(a, b int64) int64 { return a + b })
}

func minus(a, b client.Tokens) client.Tokens {
	return combine(a, b, func(a, b int64) int64 { return a - b })
}
