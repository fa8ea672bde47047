package terminal

import (
	"context"
	"errors"
	"sync"
	"time"

	"belay/backend/fault"
	"belay/backend/screen"
	"belay/backend/terminal/socket"
)

// The limits of a lease.
const (
	MaxLease      = 10 * time.Second
	MaxLeaseWrite = 64 << 10
)

// Why a Lease did nothing.
var (
	ErrChanged   = errors.New("the screen changed before the text could be typed")
	ErrLeaseOver = errors.New("the keyboard is no longer held")
)

// Sight is the screen and the state of the keyboard at one moment.
type Sight struct {
	Screen screen.Snapshot
	Leg    string
	// Typed counts the times that typing has gone on to this holder's programs, and LastTyped is the latest. A
	// lease's writes do not count, and keys behind a lease count only once it is over.
	Typed      int64
	LastTyped  time.Time
	LastOutput time.Time
	// Unread is set while input is on its way to the program or, where the system can say, unread in its terminal.
	Unread bool
	// Queued is set while keys wait behind a lease. They are not Unread.
	Queued bool
}

// Guard is the condition of a lease's write.
type Guard struct {
	// ID, if set, is written at most once.
	ID string
	// FromRow to ToRow, inclusive, must be as they were last seen, and so must the size and the cursor's position.
	// If FromRow is the greater, the screen is not checked.
	FromRow, ToRow int
}

// Written records a write that had an ID. Typed is Sight.Typed at the time.
type Written struct {
	At    time.Time
	Leg   string
	Typed int64
}

// Lease is the keyboard, held for one leg. Typing and the mouse wait until it is over. Release may be called from
// any goroutine, and the rest from one at a time.
type Lease struct {
	holder   Holder
	id       int64
	lifeline *socket.Conn
	released sync.Once
	// seen is the screen of the last Sight. It is kept on this side, so a Sight that never arrived is never trusted.
	seen []byte
}

// Take waits for any other lease to end, and for the end of a paste or a key. The timeout runs from then, and is cut
// to MaxLease; ctx bounds only the wait. It is refused while no program runs.
func (h Holder) Take(ctx context.Context, timeout time.Duration) (*Lease, error) {
	if timeout <= 0 {
		return nil, fault.New(fault.Usage, "the keyboard cannot be held for %s; give a time up to %s", timeout, MaxLease)
	}
	conn, res, err := begin(ctx, h.Address(), request{Op: opTake, Number: int64(timeout)})
	if err != nil {
		return nil, err
	}
	return &Lease{holder: h, id: res.Lease, lifeline: conn}, nil
}

// Look returns a Sight without taking the keyboard.
func (h Holder) Look(ctx context.Context) (Sight, error) {
	return decodeSight(call(ctx, h.Address(), request{Op: opLook}))
}

// Wrote tells whether a lease has written an ID, or begun to. A holder remembers its last 1,000.
func (h Holder) Wrote(ctx context.Context, id string) (Written, bool, error) {
	res, err := call(ctx, h.Address(), request{Op: opWrote, Guard: Guard{ID: id}})
	return res.Written, !res.Written.At.IsZero(), err
}

// Look returns a Sight, which the next Await and Write go by.
func (l *Lease) Look(ctx context.Context) (Sight, error) {
	return l.see(ctx, request{Op: opLook, Number: l.id})
}

// Await is Look as soon as the screen differs from the last Sight. The lease outlives ctx.
func (l *Lease) Await(ctx context.Context) (Sight, error) {
	return l.see(ctx, request{Op: opLook, Number: l.id, Seen: l.seen})
}

func (l *Lease) see(ctx context.Context, req request) (Sight, error) {
	res, err := l.call(ctx, req)
	sight, err := decodeSight(res, err)
	if err == nil {
		l.seen = res.Screen
	}
	return sight, err
}

// Write returns once the terminal has taken all of data. ErrChanged and ErrLeaseOver mean that it took none. A write
// that has begun is finished even if ctx or the lease ends; Holder.Wrote tells whether it had begun.
func (l *Lease) Write(ctx context.Context, guard Guard, data []byte) error {
	if len(data) > MaxLeaseWrite {
		return fault.New(fault.Usage, "%d bytes are too many to write at once; the limit is %d", len(data), MaxLeaseWrite)
	}
	_, err := l.call(ctx, request{Op: opGuarded, Number: l.id, Seen: l.seen, Guard: guard, Data: data})
	return err
}

func (l *Lease) call(ctx context.Context, req request) (response, error) {
	res, err := call(ctx, l.holder.Address(), req)
	if err != nil && ctx.Err() != nil && !errors.Is(err, ErrChanged) && !errors.Is(err, ErrLeaseOver) {
		err = ctx.Err()
	}
	return res, err
}

// Release lets the waiting keys go. It can be repeated.
func (l *Lease) Release() {
	l.released.Do(func() {
		hangUp := func() { _ = l.lifeline.Close() }
		defer hangUp()
		defer time.AfterFunc(time.Second, hangUp).Stop()
		if l.lifeline.Send(tagRelease, nil) == nil {
			_, _, _ = l.lifeline.Receive() // The holder hangs up when it is done.
		}
	})
}

func decodeSight(res response, err error) (Sight, error) {
	snapshot, err := decodeScreen(res.Screen, err)
	if err != nil {
		return Sight{}, err
	}
	s := res.Sight
	return Sight{snapshot, s.Leg, s.Typed, s.LastTyped, s.LastOutput, s.Unread, s.Queued}, nil
}
