package card

import (
	"context"
	"errors"
	"os"
	"strconv"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. A card that was running or about to may have been finished
// since, so it is paused. No new card takes the folder of a forgotten one.
func (s *Service) Rewound(ctx context.Context, tx *store.Tx) error {
	folders, _ := os.ReadDir(s.Agents.Home.File("cards")) // There may never have been a card.
	for _, folder := range folders {
		if id, err := strconv.ParseInt(folder.Name(), 10, 64); err == nil {
			tx.SkipIDs(ctx, "cards", id)
		}
	}
	cards, err := store.All[card](ctx, tx, `SELECT * FROM cards WHERE lane NOT IN (?, ?)`, backlog, done)
	for _, each := range cards {
		if each.Step != resting || each.accepts("pause") == nil {
			err = errors.Join(err, s.changeIn(ctx, tx, each.ID, func(c *change) error {
				s.interrupt(ctx, c, paused)
				return nil
			}))
		}
	}
	return err
}
