package history

import (
	"cmp"
	"os"
	"path"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
)

const titleLength = 200

// row is a transcript as the index has it.
type row struct {
	ID                    int64
	Client                string
	Login                 login.ID
	Home, Path            string
	Whole, Gone           bool
	Size, Modified, Stamp int64
	Epoch                 int64
	PID                   int

	Key, Parent, Title, Dir, Repo, Branch, Haystack string
	Started, Updated                                store.Time
	Hidden                                          bool

	Known, Skimmed store.JSON[client.Summary]
	ReadEpoch      int64  `db:"read_epoch"`
	ReadTo         int64  `db:"read_to"`
	ReadSum        uint32 `db:"read_sum"`
	Chunks, Unread int64

	KeptEpoch int64  `db:"kept_epoch"`
	KeptTo    int64  `db:"kept_to"`
	KeptSum   uint32 `db:"kept_sum"`
	KeptBytes int64  `db:"kept_bytes"`
	Unkept    int64
}

const describedColumns = `key = :key, parent = :parent, title = :title, dir = :dir, repo = :repo, branch = :branch,
	started = :started, updated = :updated, hidden = :hidden, haystack = :haystack`

func (r row) home() stores.Home { return stores.Home{Login: r.Login, Dir: r.Home} }

func (r row) read() stores.Mark { return stores.Mark{Offset: r.ReadTo, Sum: r.ReadSum} }

// skimmer is nil for a client whose transcripts cannot be read.
func (r row) skimmer() client.Skimmer {
	skimmer, _ := r.Login.Client().(client.Skimmer)
	return skimmer
}

// describe fills in what the list shows, from what the listing and the transcript said.
func (r *row) describe(skimmed client.Summary, repos stores.Repos) {
	known := r.Known.V
	id := cmp.Or(known.ID, skimmed.ID, strings.TrimSuffix(path.Base(r.Path), path.Ext(r.Path)))
	r.Key, r.Parent = r.Client+":"+plain.Line(id, titleLength), ""
	if parent := cmp.Or(known.Parent, skimmed.Parent); parent != "" {
		r.Parent = r.Client + ":" + plain.Line(parent, titleLength)
	}
	r.Title = cmp.Or(known.Name, skimmed.Name, known.Generated, skimmed.Generated, known.Prompt, skimmed.Prompt)
	r.Dir, r.Branch, r.Hidden = cmp.Or(known.Dir, skimmed.Dir), cmp.Or(known.Branch, skimmed.Branch), known.Hidden || skimmed.Hidden
	if r.Repo = repos.Of(r.Dir); r.Repo == r.Dir { // Perhaps a worktree that has been removed.
		r.Repo = cmp.Or(known.Repo, skimmed.Repo, r.Repo)
	}
	skimmed.Saw(known.Started)
	skimmed.Saw(known.Updated)
	r.Started, r.Updated = store.At(skimmed.Started), store.At(skimmed.Updated)
	if r.Updated.IsZero() {
		r.Updated = store.At(time.Unix(0, r.Modified))
	}
	r.Haystack = strings.ToLower(strings.Join([]string{r.Title, r.Dir, r.Repo, r.Branch, r.Key}, "\n"))
}

// scrubbed is a summary fit to store. A title is cut only once its secrets are out, since half of one is not recognised.
func scrubbed(summary client.Summary) client.Summary {
	for _, title := range []*string{&summary.Name, &summary.Generated, &summary.Prompt} {
		if *title != "" {
			*title = plain.Line(scrub((*title)[:min(len(*title), 8<<10)]), titleLength)
		}
	}
	for _, text := range []*string{&summary.ID, &summary.Parent, &summary.Dir, &summary.Repo, &summary.Branch} {
		*text = strings.Clone((*text)[:min(len(*text), 4<<10)]) // It may be a slice of a huge record.
	}
	return summary
}

func scrub(text string) string { return secret.Scrub(plain.Text(text), os.Environ()) }
