package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/store"
)

const (
	teamSize       = 100
	sendsPerMember = 100
	fullStore      = 100_000
	teamTarget     = 1.5
)

// benchTeam is a daemon with outside members, which call it over HTTP with their own tokens.
type benchTeam struct {
	*world
	members []local.Client
	sends   atomic.Int64
}

func memberName(i int) string { return fmt.Sprint("agent", i%teamSize) }

func newTeam(w *world) (*benchTeam, error) {
	t := &benchTeam{world: w}
	w.env = w.env.With("BELAY_MAILBOX_SENDS_PER_MINUTE=1000000", "BELAY_MAILBOX_REPLIES_PER_HOUR=1000000")
	err := w.run(w.belay, "up")
	for i := 0; err == nil && i < teamSize; i++ {
		var admitted wire.Credential
		admitted, err = local.Client{Home: w.home}.Admit(context.Background(), wire.NewMember{Name: memberName(i)})
		t.members = append(t.members, local.Credential{Name: admitted.Name, Token: admitted.Token, State: string(w.home)}.Client())
	}
	return t, err
}

func (t *benchTeam) call(member int, operation string, in map[string]any, out any) error {
	result, err := t.members[member].TeamCall(context.Background(), operation, in)
	if err != nil {
		return err
	}
	return json.Unmarshal(result, out)
}

func (t *benchTeam) send(from, to int, content string) (sent wire.SentLetter, err error) {
	err = t.call(from, "send_message", map[string]any{"to": memberName(to), "content": content, "client_request_id": content}, &sent)
	return sent, err
}

// everyone has all members do something at once.
func everyone(do func(member int) error) error {
	failures := make([]error, teamSize)
	var running sync.WaitGroup
	for i := range teamSize {
		running.Go(func() { failures[i] = do(i) })
	}
	running.Wait()
	return cmp.Or(failures...)
}

// teamBench is the mailbox under a crowd, and when it is full.
var teamBench = bench{"team", measureTeam}

func measureTeam(w *world) ([]row, error) {
	full, err := newTeam(w)
	if err != nil {
		return nil, err
	}
	survived, err := full.surviveKill()
	if err != nil {
		return nil, err
	}
	sends, err := pair{
		what: "A send with 100,000 messages stored", peer: "with none", target: teamTarget, rounds: 500, prepare: full.besideEmpty,
	}.measure(w)
	return append([]row{survived}, sends...), err
}

func (t *benchTeam) besideEmpty(w *world) (full, empty trial, err error) {
	other, err := w.another()
	if err := errors.Join(err, t.run(t.belay, "down"), t.multiply(), t.run(t.belay, "up")); err != nil {
		return nil, nil, err
	}
	fresh, err := newTeam(other)
	return t.timedSend, fresh.timedSend, err
}

// multiply copies what was sent, all of it unread, until the store is full. Sending as many would take minutes.
func (t *benchTeam) multiply() (err error) {
	const sent = teamSize * sendsPerMember
	ctx := context.Background()
	db, err := store.Open(ctx, t.home.Database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return db.Write(ctx, func(tx *store.Tx) error {
		const letter = `sender, fingerprint, peer, room, room_name, content, fields, attachments, reply_to, late, created_at`
		const delivery = `recipient, sender, body, manner, urgent, supersedes, status, reason, detail, attempt, escalated, created_at, not_before`
		const event = `at, type, agent, actor, text, data`
		for offset := sent; offset < fullStore; offset += sent {
			tx.Exec(ctx, `INSERT INTO letters (id, request_id, `+letter+`) SELECT id + ?1, request_id || ' ' || ?1, `+letter+` FROM letters WHERE id <= ?2`, offset, sent)
			tx.Exec(ctx, `INSERT INTO messages (letter, `+delivery+`) SELECT letter + ?1, `+delivery+` FROM messages WHERE letter <= ?2`, offset, sent)
			tx.Exec(ctx, `INSERT INTO events (`+event+`) SELECT `+event+` FROM events WHERE type = 'team.message' LIMIT ?`, sent)
		}
		stored, _, err := store.One[int](ctx, tx, `SELECT count(*) FROM messages JOIN letters ON letters.id = letter`)
		if err == nil && stored != fullStore {
			err = fmt.Errorf("the store has %d messages", stored)
		}
		return err
	})
}

func (t *benchTeam) timedSend() (time.Duration, error) {
	n := int(t.sends.Add(1))
	start := time.Now()
	sent, err := t.send(n%teamSize, n+1, fmt.Sprint("Timed ", n))
	if err == nil && (sent.Duplicate || len(sent.Recipients) != 1) {
		err = fmt.Errorf("a send gave %+v", sent)
	}
	return time.Since(start), err
}

// surviveKill has everyone send at once, kills the daemon half-way, and then reads every inbox.
func (t *benchTeam) surviveKill() (row, error) {
	const total = teamSize * sendsPerMember
	recipient := func(member, n int) int { return (member + 1 + n%(teamSize-1)) % teamSize }
	content := func(member, n int) string {
		return fmt.Sprintf("From %d to %d, number %d", member, recipient(member, n), n)
	}
	var stored, retried atomic.Int64
	start := time.Now()
	err := everyone(func(member int) error {
		for n := range sendsPerMember {
			_, err := t.send(member, recipient(member, n), content(member, n))
			if err != nil {
				retried.Add(1)
				if gaveUp := await("a send is stored", func() bool {
					_, err = t.send(member, recipient(member, n), content(member, n))
					return err == nil
				}); gaveUp != nil {
					return errors.Join(gaveUp, err)
				}
			}
			if stored.Add(1) == total/2 {
				if err := t.killAndRestart(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return row{}, err
	}
	took, received := time.Since(start), map[string]int{}
	for member := range teamSize {
		for cursor := new(""); cursor != nil; {
			var page wire.LetterPage
			if err := t.call(member, "get_messages", map[string]any{"cursor": *cursor}, &page); err != nil {
				return row{}, err
			}
			for _, each := range page.Items {
				received[fmt.Sprint(member, each.From, each.Content)]++
			}
			cursor = page.NextCursor
		}
	}
	lost, repeated := 0, 0
	for i := range total {
		member, n := i/sendsPerMember, i%sendsPerMember
		copies := received[fmt.Sprint(recipient(member, n), memberName(member), content(member, n))]
		lost, repeated = lost+max(1-copies, 0), repeated+max(copies-1, 0)
	}
	if retried.Load() == 0 {
		return row{}, errors.New("the kill interrupted no send")
	}
	return row{
		what: "10,000 messages from 100 members, with a `kill -9`", belay: duration(took).text,
		result: fmt.Sprintf("%d lost, %d repeated", lost, repeated), target: "none of either", met: lost+repeated == 0 && len(received) == total,
	}, nil
}

func (t *benchTeam) killAndRestart() error {
	var status wire.Status
	output, err := t.command(t.belay, "status", "--json").Output()
	if err != nil || json.Unmarshal(output, &status) != nil || status.PID == nil {
		return errors.Join(err, fmt.Errorf("the daemon's status is %s", output))
	}
	daemon, err := os.FindProcess(*status.PID)
	if err != nil {
		return err
	}
	return errors.Join(daemon.Kill(), await("the daemon has gone", func() bool { return !local.Client{Home: t.home}.Running() }), t.run(t.belay, "up"))
}
