package team

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/mail"
	"belay/backend/store"
)

const (
	maxPage      = 100
	maxPageBytes = 80 << 10
)

type readInput struct {
	Mode       string `json:"mode,omitempty" jsonschema:"pending (default), history or reconciliation"`
	Cursor     string `json:"cursor,omitempty"`
	Limit      int    `json:"limit,omitempty"`
	Query      string `json:"query,omitempty" jsonschema:"history only"`
	Unanswered bool   `json:"unanswered,omitempty" jsonschema:"history only"`
}

type inbox struct {
	wire.LetterPage
	// Receipts say who has seen the reader's own messages. Each is given once.
	Receipts []string `json:"receipts,omitempty" see:"all"`
}

// placed is a letter with its place in the order of a listing.
type placed struct {
	letter
	Place int64
}

// page runs a query whose last two arguments are the place to go on from and the number of rows.
func page(ctx context.Context, q store.Querier, cursor string, start int64, limit int, keep func(letter) bool, query string, args ...any) (out wire.LetterPage, err error) {
	if limit = cmp.Or(limit, 50); limit < 1 || limit > maxPage {
		return out, Invalid("limit is from 1 to %d", maxPage)
	} else if cursor != "" {
		if start, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return out, Invalid("cursor must be the next_cursor of an earlier page")
		}
	}
	out.Items = []wire.Letter{}
	batch := limit + 1
	if keep != nil {
		batch = 500
	}
	for size := 0; ; {
		rows, err := store.All[placed](ctx, q, query, append(args, start, batch)...)
		for _, row := range rows {
			if keep == nil || keep(row.letter) {
				shown, err := row.shown(ctx, q)
				encoded, _ := json.Marshal(shown) // It is only strings and times.
				if size += len(encoded); err != nil || len(out.Items) == limit || size > maxPageBytes && len(out.Items) > 0 {
					out.NextCursor = new(strconv.FormatInt(start, 10))
					return out, err
				}
				out.Items = append(out.Items, shown)
			}
			start = row.Place
		}
		if err != nil || len(rows) < batch {
			return out, err
		}
	}
}

func (l letter) mentions(query string) bool {
	f := l.Fields.V
	texts := append([]string{l.Content, f.CorrelationID, f.Commit, f.Evidence, f.Recommendation}, append(f.Files, f.Options...)...)
	for _, file := range l.Attachments.V {
		texts = append(texts, file.Name)
	}
	return strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(query))
}

func (s *Service) getMessages(ctx context.Context, caller Member, in readInput) (out inbox, err error) {
	const received = ` AS place FROM messages JOIN letters ON letters.id = letter WHERE recipient = ?1 AND letter != 0 AND `
	db := s.agents.DB
	switch mode := cmp.Or(keyword(in.Mode), "pending"); {
	case mode == "history":
		var keep func(letter) bool
		if in.Query != "" {
			keep = func(l letter) bool { return l.mentions(in.Query) }
		}
		// A question to several is answered for its sender by anyone's reply, and for a recipient only by its own.
		out.LetterPage, err = page(ctx, db, in.Cursor, math.MaxInt64, in.Limit, keep, `SELECT *, id AS place FROM letters
			WHERE id IN (SELECT id FROM letters WHERE sender = 'agent:' || ?1 UNION ALL SELECT letter FROM messages WHERE recipient = ?1 AND letter != 0)
			AND id < ?4 AND `+readableBy+` AND (NOT ?3 OR fields ->> 'reply_expected' AND NOT EXISTS (
				SELECT 1 FROM letters reply WHERE reply.reply_to = letters.id AND reply.reply_to != 0
				AND iif(letters.sender = 'agent:' || ?1, reply.sender != letters.sender OR letters.peer = ?1, reply.sender = 'agent:' || ?1)))
			ORDER BY id DESC LIMIT ?5`, caller.Name, store.Now(), in.Unanswered)
	case in.Query != "" || in.Unanswered:
		err = Invalid(`query and unanswered need mode "history"`)
	case mode == "reconciliation":
		out.LetterPage, err = page(ctx, db, in.Cursor, 0, in.Limit, nil, `SELECT letters.*, seen_seq`+received+`seen_seq >
			max(?2, coalesce((SELECT covered_receipt_seq FROM checkpoints WHERE member = ?1), 0)) ORDER BY seen_seq LIMIT ?3`, caller.Name)
	case mode == "pending":
		out.LetterPage, err = page(ctx, db, in.Cursor, 0, in.Limit, nil, `SELECT letters.*, letter`+received+`seen_seq = 0 AND unseen
			AND not_before <= ?2 AND letter > ?3 ORDER BY letter LIMIT ?4`, caller.Name, store.Now())
		if err == nil {
			out.Receipts, err = s.takeReceipts(ctx, caller)
		}
	default:
		err = Invalid("mode is pending, history or reconciliation, not %.40q", mode)
	}
	return out, err
}

// takeReceipts gives the receipts that have not gone with a hook or a wake-up.
func (s *Service) takeReceipts(ctx context.Context, caller Member) (texts []string, err error) {
	if s.fence(ctx, caller) != nil { // They are for its current conversation.
		return nil, nil
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		receipts, err := store.All[mail.Message](ctx, tx, `SELECT * FROM messages WHERE recipient = ? AND resolved_at IS NULL AND letter = 0
			AND manner ->> 'quiet' ORDER BY id LIMIT ?`, caller.Name, maxPage)
		if err == nil {
			receipts, err = s.mail.Told(ctx, tx, receipts)
		}
		for _, each := range receipts {
			texts = append(texts, each.Body)
		}
		return err
	})
	return texts, err
}

// Thread is the owner's view of a room, of a pair, or with neither of everything, latest first.
func (s *Service) Thread(ctx context.Context, roomName, a, b, cursor string, limit int) (wire.LetterPage, error) {
	where, args := `TRUE`, []any{}
	switch {
	case (a == "") != (b == "") || roomName != "" && a != "":
		return wire.LetterPage{}, Invalid("name a room, or both of a pair")
	case roomName != "":
		room, err := RoomNamed(ctx, s.agents.DB, roomName)
		if err != nil {
			return wire.LetterPage{}, err
		}
		where, args = `room = ? AND room != 0`, []any{room.ID}
	case a != "":
		where = `(sender IN (?, ?) AND peer = ? OR sender IN (?, ?) AND peer = ?)`
		args = []any{a, event.AgentActor(a), b, b, event.AgentActor(b), a}
	}
	return page(ctx, s.agents.DB, cursor, math.MaxInt64, limit, nil, `SELECT *, id AS place FROM letters WHERE `+where+` AND id < ? ORDER BY id DESC LIMIT ?`, args...)
}

// Pairs lists the direct threads, latest first.
func (s *Service) Pairs(ctx context.Context) ([]wire.Conversants, error) {
	rows, err := store.All[struct {
		A, B  string
		Count int
		Last  store.Time
	}](ctx, s.agents.DB, `SELECT min(name, peer) AS a, max(name, peer) AS b, count(*) AS count, max(created_at) AS last
		FROM (SELECT replace(sender, 'agent:', '') AS name, peer, created_at FROM letters WHERE peer != '') GROUP BY a, b ORDER BY last DESC LIMIT 200`)
	pairs := make([]wire.Conversants, len(rows))
	for i, row := range rows {
		pairs[i] = wire.Conversants{A: row.A, B: row.B, Count: row.Count, LastAt: row.Last.Time}
	}
	return pairs, err
}
