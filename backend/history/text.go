package history

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/store"
)

const (
	// chunkBits is the part of a rowid of said that numbers a conversation's chunks.
	chunkBits = 24
	// A snippet costs as much as its chunk is long.
	chunkSize = 4 << 10
	// Of one message, only this much is indexed: its start and its end.
	maxMessage = 2 << 20
	// A transaction ends once it has this much text, so a huge transcript takes no more memory than a small one.
	batchText = 1 << 20
)

// readAll indexes and archives whatever has changed.
func (s *Service) readAll(ctx context.Context) error {
	options, err := s.options()
	if err != nil {
		return err
	}
	if options.archive {
		err = s.keepAll(ctx)
	} else {
		err = s.reportArchive(ctx, nil)
	}
	if err != nil {
		return err
	} else if options.fullText {
		return s.indexAll(ctx)
	}
	if _, indexed, err := store.One[int](ctx, s.db, `SELECT 1 FROM said LIMIT 1`); !indexed {
		return err
	} else if err := s.dropText(ctx, ""); err != nil {
		return err
	}
	return s.db.Compact(ctx)
}

// dropText empties the text index, and with it makes one more change to each row.
func (s *Service) dropText(ctx context.Context, change string) error {
	if err := s.reading.take(ctx); err != nil {
		return err
	}
	defer s.reading.release()
	return s.db.Write(ctx, func(tx *store.Tx) error {
		// Deleting its rows would tokenise them all again, and leave their words in the index until a merge.
		create, _, err := store.One[string](ctx, tx, `SELECT sql FROM sqlite_schema WHERE name = 'said'`)
		tx.Exec(ctx, `DROP TABLE said`)
		tx.Exec(ctx, create)
		tx.Exec(ctx, `UPDATE conversations SET `+change+` read_to = 0, chunks = 0, unread = unread + 1`)
		return err
	})
}

func (s *Service) indexAll(ctx context.Context) error {
	total, _, err := store.One[int64](ctx, s.db, `SELECT coalesce(sum(max(size - read_to, 1)), 0) FROM conversations WHERE unread > 0`)
	if err != nil || total == 0 {
		return err
	}
	defer s.begin(indexing, total)()
	if total > 16*batchText {
		defer debug.FreeOSMemory()
	}
	// A conversation that is being written now must not keep a caller waiting for ever.
	ids, err := store.All[int64](ctx, s.db, `SELECT id FROM conversations WHERE unread > 0 ORDER BY updated DESC`)
	for repos := (stores.Repos{}); err == nil && len(ids) > 0; {
		s.Stores.MakeWay(ctx)
		ids, err = s.indexBatch(ctx, ids, repos)
	}
	return err
}

// piece is a stretch of a transcript, read and ready to store.
type piece struct {
	row
	// stale means that the chunks already stored no longer hold.
	stale, last bool
	chunks      []string
	bytes       int
}

// indexBatch stores one transaction's worth of the first conversations, and returns those that are left.
func (s *Service) indexBatch(ctx context.Context, ids []int64, repos stores.Repos) ([]int64, error) {
	if err := s.reading.take(ctx); err != nil {
		return ids, err
	}
	defer s.reading.release()
	var pieces []piece
	for room := batchText; len(ids) > 0 && room > 0 && len(pieces) < scanBatch; {
		r, unread, err := store.One[row](ctx, s.db, `SELECT * FROM conversations WHERE id = ? AND unread > 0`, ids[0])
		if err != nil {
			return ids, err
		}
		p := piece{row: r, last: true}
		if unread {
			s.fail(failureKey{r.home(), r.Path}, s.readPiece(&p, room))
			if p.Skimmed.V = scrubbed(p.Skimmed.V); p.last {
				p.describe(p.Skimmed.V, repos)
			}
			pieces, room = append(pieces, p), room-p.bytes
			s.advance(indexing, max(p.ReadTo-r.ReadTo, 0), 0)
		}
		if !p.last {
			break
		}
		ids = ids[1:]
	}
	return ids, s.db.Write(ctx, func(tx *store.Tx) error {
		for _, p := range pieces {
			p.save(ctx, tx)
		}
		return nil
	})
}

// readPiece reads on from where reading stopped, until it has room bytes of text.
func (s *Service) readPiece(p *piece, room int) (err error) {
	defer stores.Contain(&err)
	skimmer := p.skimmer()
	if skimmer == nil {
		return nil
	}
	home, err := s.source(p.row)
	var file *os.File
	if err == nil {
		file, err = home.Open(p.Path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if !p.resumes(file) {
		p.stale = p.Chunks > 0
		p.ReadTo, p.ReadEpoch, p.Chunks, p.Skimmed.V = 0, p.Epoch, 0, client.Summary{}
	}
	var said strings.Builder
	skim := func(record []byte, _ int64) bool {
		for _, turn := range skimmer.Skim(&p.Skimmed.V, record) {
			said.WriteString(scrub(wholeWords(turn.Text)) + "\n")
		}
		return said.Len() < room
	}
	to := p.Size
	if !p.Whole {
		to, err = stores.Records(file, p.ReadTo, p.Size, skim)
	} else if p.ReadTo == 0 {
		var record []byte
		record, err = stores.Document(file, p.Size)
		skim(record, to)
	}
	mark, failure := stores.MarkAt(file, to)
	p.ReadTo, p.ReadSum, p.last = mark.Offset, mark.Sum, said.Len() < room || to >= p.Size || failure != nil
	p.chunks, p.bytes = chunked(said.String()), said.Len()
	return err
}

// wholeWords bounds a message without leaving a part of a secret at the cut.
func wholeWords(text string) string {
	if len(text) <= maxMessage {
		return text
	}
	head, tail := text[:maxMessage*3/4], text[len(text)-maxMessage/4:]
	head, tail = head[:max(strings.LastIndexAny(head, " \n"), 0)], tail[strings.IndexAny(tail+" ", " \n"):]
	return head + "\n" + tail
}

// chunked cuts a text between words.
func chunked(text string) (chunks []string) {
	for len(text) > 0 {
		end := len(text)
		if end > chunkSize {
			if gap := strings.IndexAny(text[chunkSize:], " \n"); gap >= 0 {
				end = chunkSize + gap + 1
			}
		}
		chunks, text = append(chunks, spaced(text[:end])), text[end:]
	}
	return chunks
}

func (p piece) save(ctx context.Context, tx *store.Tx) {
	first := p.ID<<chunkBits + p.Chunks
	p.chunks = p.chunks[:min(int64(len(p.chunks)), 1<<chunkBits-p.Chunks)]
	if p.Chunks += int64(len(p.chunks)); !p.last {
		p.Unread = 0
	}
	if !tx.Change(ctx, `UPDATE conversations SET skimmed = :skimmed, read_epoch = :read_epoch, read_to = :read_to, read_sum = :read_sum,
		chunks = :chunks, unread = unread - :unread WHERE id = :id`, p.row) {
		return // It was deleted meanwhile.
	}
	if p.last && p.ReadTo > 0 { // The middle of a transcript may say what its ends do not.
		tx.Change(ctx, `UPDATE conversations SET `+describedColumns+` WHERE id = :id AND stamp = :stamp`, p.row)
	}
	if p.stale {
		unsay(ctx, tx, p.ID)
	}
	for i, chunk := range p.chunks {
		tx.Exec(ctx, `INSERT INTO said (rowid, text) VALUES (?, ?)`, first+int64(i), chunk)
	}
}

func unsay(ctx context.Context, tx *store.Tx, id int64) {
	tx.Exec(ctx, `DELETE FROM said WHERE rowid BETWEEN ? AND ?`, id<<chunkBits, (id+1)<<chunkBits-1)
}
