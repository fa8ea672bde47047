package conversation

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
)

const cursorLife = 24 * time.Hour

type purpose int

const (
	forwards purpose = iota
	backwards
	following
)

// cursor is signed, and so needs nothing kept for it.
type cursor struct {
	Actor   string
	Purpose purpose
	// Subject is a conversation's full id, or an agent's. Branch is empty for the default one.
	Subject, Branch string
	Opened, Expires int64
	// Stints is how many the thread had at the opening, and Last pins the latest. Here pins the one that At is in.
	Stints     int
	Last, Here pin
	At         place
}

// pin fixes a snapshot. The zero pin is that of a conversation which could not be read.
type pin struct {
	Epoch, Nodes int
	Torn         bool
}

// place is just before a part of a node. Node 0 has the markers that begin a stint.
type place struct {
	Stint int
	Node  int32
	Part  int
}

// staleError tells a caller to keep its view.
type staleError struct{ wire.Reconcile }

func (e staleError) Error() string { return e.Detail }

func stale(reason, cause string) error {
	return fault.New(fault.Reconcile, "%w", staleError{wire.Reconcile{Reason: reason, Detail: cause + " Open it again to see it as it is now."}})
}

func errReplaced() error {
	return stale("replaced", "The transcript has been replaced or removed since it was opened.")
}

func (s *Service) signature(payload string) string {
	mac := hmac.New(sha256.New, s.signingKey())
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s *Service) seal(c cursor) string {
	c.Expires = s.now().Add(cursorLife).Unix()
	data, _ := json.Marshal(c) // It has only numbers and strings.
	payload := base64.RawURLEncoding.EncodeToString(data)
	return payload + "." + s.signature(payload)
}

func (s *Service) unseal(ctx context.Context, token string, stream bool) (c cursor, err error) {
	payload, signature, _ := strings.Cut(token, ".")
	data, err := base64.RawURLEncoding.DecodeString(payload)
	switch {
	case err != nil || !hmac.Equal([]byte(signature), []byte(s.signature(payload))) || json.Unmarshal(data, &c) != nil:
		return c, stale("unknown", "The daemon does not know this view, and may have restarted since it was opened.")
	case c.Actor != event.Actor(ctx) || stream != (c.Purpose == following):
		return c, errForeign()
	case s.now().Unix() > c.Expires:
		return c, stale("expired", "This view was opened over a day ago.")
	}
	return c, nil
}

func errForeign() error { return stale("foreign", "This cursor was given out for another view.") }
