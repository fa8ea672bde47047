package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/fixtures/scratch"
)

const (
	manyCards, fewCards = 1000, 10
	cardsTarget         = 2
)

// cardFloor is a daemon with some cards, none of which runs.
type cardFloor struct {
	*world
	api   local.Client
	cards int
	link  string
}

// cardsBench is a daemon with many cards beside one with few.
var cardsBench = bench{"cards", measureCards}

func measureCards(w *world) (rows []row, err error) {
	other, err := w.another()
	if err != nil {
		return nil, err
	}
	many := &cardFloor{world: w, api: local.Client{Home: w.home}, cards: manyCards}
	few := &cardFloor{world: other, api: local.Client{Home: other.home}, cards: fewCards}
	if err := errors.Join(many.fill(), few.fill()); err != nil {
		return nil, err
	}
	paint, err := startBrowser(w)
	if err != nil {
		return nil, err
	}
	for _, job := range []struct {
		name   string
		rounds int
		do     func(*cardFloor) (time.Duration, error)
	}{{"`GET /cards`", 500, (*cardFloor).page}, {"`belay card ls`", 100, (*cardFloor).ls}, {"First paint", 20, paint}} {
		on := func(f *cardFloor) trial { return func() (time.Duration, error) { return job.do(f) } }
		measured, err := pair{what: job.name + " with 1,000 cards", peer: "with 10", target: cardsTarget, rounds: job.rounds}.compare(on(many), on(few))
		if rows = append(rows, measured...); err != nil {
			return rows, err
		}
	}
	return rows, nil
}

// fill leaves half of the cards in the backlog, and queues the others behind the first.
func (f *cardFloor) fill() error {
	path, err := scratch.PinnedPath(f.dir)
	if err != nil {
		return err
	}
	f.env = f.env.With("PATH=" + path)
	repo, ctx := filepath.Join(f.dir, "shop"), context.Background()
	if err := errors.Join(
		f.run("git", "init", "--initial-branch=main", repo),
		f.run("git", "-C", repo, "-c", "user.name=Belay", "-c", "user.email=belay@example.invalid", "commit", "--allow-empty", "-m", "Start"),
		f.run(f.belay, "up"),
	); err != nil {
		return err
	}
	for i := range f.cards {
		card := wire.NewCard{
			Repo: repo, Task: fmt.Sprintf("Add part %d of the checkout, with its tests", i), Chain: []string{"claude"},
			Leases: []string{fmt.Sprintf("src/part%d/**", i)}, Env: f.env,
		}
		if i%2 == 1 {
			card.Queue, card.After = true, []int64{1}
		}
		if _, err := f.api.AddCard(ctx, card); err != nil {
			return err
		}
	}
	link, err := f.api.Link(ctx, "")
	f.link = link.URL
	return err
}

func (f *cardFloor) page() (time.Duration, error) {
	start := time.Now()
	page, err := f.api.Cards(context.Background(), wire.CardQuery{Limit: 50})
	return time.Since(start), errors.Join(err, f.check(page.Cards))
}

func (f *cardFloor) ls() (time.Duration, error) {
	start := time.Now()
	output, err := f.command(f.belay, "card", "ls", "--json").Output()
	took := time.Since(start)
	var cards []wire.Card
	return took, errors.Join(err, json.Unmarshal(output, &cards), f.check(cards))
}

func (f *cardFloor) check(page []wire.Card) error {
	if len(page) < min(f.cards, 50) || page[0].ID != int64(f.cards) {
		return fmt.Errorf("the page of %d is not the newest of %d cards", len(page), f.cards)
	}
	return nil
}

// startBrowser keeps one Chromium for all trials, until the world closes.
func startBrowser(w *world) (paint func(*cardFloor) (time.Duration, error), err error) {
	cmd := exec.Command("node", filepath.Join("build", "bench", "paint.js"))
	cmd.Stderr = os.Stderr
	links, inErr := cmd.StdinPipe()
	times, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	w.atClose(func() error { return errors.Join(links.Close(), cmd.Wait()) })
	return func(f *cardFloor) (time.Duration, error) {
		var ms float64
		_, unsent := fmt.Fprintln(links, f.link)
		_, unread := fmt.Fscanln(times, &ms)
		return time.Duration(ms * float64(time.Millisecond)), errors.Join(unsent, unread)
	}, nil
}
