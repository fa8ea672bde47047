package share

import (
	"context"
	"fmt"
	"slices"
	"time"

	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/store"
)

const (
	attentionKind = "share"
	expiryNotice  = 14 * 24 * time.Hour
	// How often the address and the pair are looked at: while all is well, and while something is not.
	checkEvery, retryEvery = time.Minute, 2 * time.Second
)

// Serve keeps the shared address open until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	s.loop.Run(ctx, "share", func(ctx context.Context) (next time.Time, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if err = s.tend(ctx); s.trouble.Key != "" && s.trouble.Until.IsZero() {
			next = clock.Now().Add(retryEvery)
		} else if s.plan.Enabled {
			next = clock.Now().Add(checkEvery)
		}
		return next, err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plan.Enabled = false // A last request must not open it again.
	s.closeDoor()
}

// tend makes the door match the plan as far as it can, and tells the owner of what is left.
func (s *Service) tend(ctx context.Context) error {
	s.trouble = s.mend(ctx)
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if s.trouble.Key != "" {
			s.attention.Raise(ctx, tx, s.trouble)
		}
		return s.attention.KeepOnly(ctx, tx, attentionKind, []string{s.trouble.Key})
	})
}

func (s *Service) mend(ctx context.Context) attention.Item {
	if !s.plan.Enabled {
		s.closeDoor()
		return attention.Item{}
	}
	if s.door == nil || s.addressIsGone(ctx) {
		if err := s.move(ctx, s.plan); err != nil {
			return item("down", "Sharing is down", err.Error()+". Belay keeps trying.")
		}
	}
	if s.door.pair == nil {
		return attention.Item{}
	}
	_, err := s.door.pair.renew()
	switch ends := s.door.pair.leaf().NotAfter; {
	case clock.Now().After(ends):
		return item("expired", "The shared board's certificate has expired", fmt.Sprintf("%v.", err))
	case err != nil:
		return item("renewal", "The shared board's new certificate cannot be used", err.Error()+". The last good pair is still served.")
	case clock.Until(ends) < expiryNotice:
		expiring := item("expiring", "The shared board's certificate expires soon",
			fmt.Sprintf("%s expires on %s; renew it in place, and Belay picks it up.", s.plan.Cert, ends.Local().Format(dateAndTime)))
		expiring.Until = store.At(ends)
		return expiring
	}
	return attention.Item{}
}

// addressIsGone reports whether the plan no longer leads to the door, as on another network.
func (s *Service) addressIsGone(ctx context.Context) bool {
	addresses, _ := resolve(ctx, s.plan.Bind) // The attempt to move says what is wrong.
	return !slices.Contains(addresses, s.door.address.Addr())
}

func item(key, title, detail string) attention.Item {
	return attention.Item{Key: "share:" + key, Kind: attentionKind, Title: title, Detail: detail}
}
