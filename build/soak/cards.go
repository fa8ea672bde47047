//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"belay/backend/api/wire"
)

// cardOwner sees one card after another through building, testing and landing.
type cardOwner struct {
	*run
	random *rand.Rand
}

func (c *cardOwner) work(ctx context.Context) error {
	for first := true; first || !c.winding.Load(); first = false {
		if err := c.seeThrough(ctx, c.ledger.newName("card")+".txt"); err != nil {
			return err
		}
		c.rest(ctx, c.random, 30*time.Second)
	}
	return nil
}

func (c *cardOwner) seeThrough(ctx context.Context, file string) error {
	var card wire.Card
	// It is added to the backlog, so that a second try after a lost answer runs nothing twice.
	err := until(ctx, "a card is added", func() error {
		return c.belay(ctx, &card, "card", "add", "--task", "Write "+file, "--chain", strings.Join(loginsOf(cardFamily), ","),
			"--pipeline", "build-land", "--test", "test -f "+file)
	})
	if err != nil {
		return err
	}
	id := fmt.Sprint(card.ID)
	err = until(ctx, "card "+id+" is done", func() error {
		now, err := c.api.Card(ctx, card.ID)
		if err != nil || now.Status == "done" {
			return err
		}
		if verb := map[string]string{"backlog": "run", "waiting-human": "resume", "failed": "retry"}[now.Status]; verb != "" {
			if err = c.belay(ctx, nil, "card", verb, id); err == nil && verb != "run" {
				c.tally(ownerRepairs, "cards started again", id, now.Detail)
			}
		}
		return errors.Join(err, fmt.Errorf("it is %s: %s", now.Status, now.Detail))
	})
	if err == nil {
		c.ledger.add(&c.ledger.landed, file)
		c.tally(workDone, "cards", id)
	}
	return err
}
