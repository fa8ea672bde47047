package card

import (
	"context"
	"os"
	"slices"
	"strconv"
	"time"

	"belay/backend/card/queue"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/store"
	"belay/backend/worktree"
)

// explained is how many of the cards that wait for a turn are told for whom. Telling all would rewrite the whole queue
// each time that one card ends.
const explained = 20

func (s *Service) limit() (int, error) {
	settings, err := s.Agents.Logins.Config.Load("", os.Environ())
	return int(config.CardsAtOnce.In(settings)), err
}

// schedule starts what the queue lets start, and tells the other cards why they wait.
func (s *Service) schedule(ctx context.Context) (wake time.Time, err error) {
	var cards []card
	unpark := s.unpark.Swap(false)
	err = s.Agents.DB.Write(ctx, func(tx *store.Tx) (err error) { // As a writer, it sees a card that is just being parked.
		cards, err = store.All[card](ctx, tx, `SELECT * FROM cards WHERE status IN (?, ?, ?) AND step != ? ORDER BY id`,
			queued, running, handingOff, adopting)
		return err
	})
	if err != nil || len(cards) == 0 {
		return wake, err
	}
	floor, err := s.survey(ctx, cards, unpark)
	if err != nil {
		return wake, err
	}
	plan, byKey := queue.Decide(floor), map[string]card{}
	for _, c := range cards {
		byKey[c.key()] = c
	}
	return plan.Wake, s.Agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		edit := func(seen card, do func(*change)) {
			now, gone := get(ctx, tx, seen.ID)
			if err == nil && gone == nil && now.Status == queued && now.Step == resting && slices.Equal(now.Spec.V.Leases, seen.Spec.V.Leases) {
				err = s.changeIn(ctx, tx, seen.ID, func(c *change) error { do(c); return nil })
			}
		}
		for _, key := range plan.Start {
			if !s.halted.Load() {
				edit(byKey[key], func(c *change) { c.Step = entering })
			}
		}
		inLine := 0
		for _, w := range plan.Waits {
			seen := byKey[w.ID]
			why, detail := waitOf(w), "It waits, since "+w.Text+"."
			if why.Waits == forLease || why.Waits == forLimit {
				if inLine++; inLine > explained {
					why, detail = wait{Waits: forLimit}, "It waits behind other cards."
				}
			}
			if w.Reason != queue.Parked && (why != seen.State.V.wait || detail != seen.State.V.Detail) {
				edit(seen, func(c *change) { c.State.V.wait, c.State.V.Detail = why, detail })
			}
		}
		return err
	})
}

func (s *Service) survey(ctx context.Context, cards []card, unpark bool) (floor queue.State, err error) {
	floor.Now, floor.Ended = clock.Now(), map[string]bool{}
	var needed []int64
	for _, c := range cards {
		sp, st := c.Spec.V, c.State.V
		entry := queue.Card{ID: c.key(), Repo: c.Repo, Leases: sp.Leases, Priority: sp.Priority, Since: st.QueuedAt}
		if c.Step != resting {
			floor.Running = append(floor.Running, entry)
			continue
		}
		for _, id := range sp.After {
			key := strconv.FormatInt(id, 10)
			entry.After, needed = append(entry.After, key), append(needed, id)
			floor.Ended[key] = true // Only a card that is done can be removed while another needs it.
		}
		if !unpark && !st.ParkedAt.After(floor.Now) {
			entry.ParkedUntil = st.WakesAt
		}
		if st.Worktree != "" {
			if inUse := s.Agents.CheckVacant(ctx, worktree.Tree{Path: st.Worktree}); inUse != nil {
				entry.NoLogin, entry.ParkedUntil = inUse.Error(), time.Time{}
			}
		}
		floor.Waiting = append(floor.Waiting, entry)
	}
	unfinished, err := store.All[card](ctx, s.Agents.DB, `SELECT id, status FROM cards WHERE id IN (SELECT value FROM json_each(?)) AND status != ?`,
		store.JSON[[]int64]{V: needed}, done)
	if err != nil {
		return floor, err
	}
	for _, c := range unfinished {
		if delete(floor.Ended, c.key()); c.Status.final() {
			floor.Ended[c.key()] = false
		}
	}
	floor.Limit, err = s.limit()
	return floor, err
}

func waitOf(w queue.Wait) wait {
	blocker, _ := strconv.ParseInt(w.Blocker, 10, 64) // Not every wait has one.
	return wait{Blocker: blocker, Waits: map[queue.Reason]string{
		queue.Dependency: forDependency, queue.DependencyFailed: forDependency, queue.Lease: forLease, queue.Turn: forLease,
		queue.Limit: forLimit, queue.Parked: forQuota, queue.NoLogin: forTerminal,
	}[w.Reason]}
}
