package terminal

import (
	"context"
	"fmt"
	"time"
)

// MaxPayload is the most that one Report may carry.
const MaxPayload = 8 << 20

// reportTimeout is the longest that a stuck holder can hold up a client's hook.
const reportTimeout = 2 * time.Second

// Report adds a Hook or StatusLine entry to a holder's journal, and returns once it is there.
func Report(address, leg string, kind Kind, payload []byte) error {
	if err := checkPayload(payload); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), reportTimeout)
	defer cancel()
	_, err := call(ctx, address, request{Op: opReport, Leg: Leg{ID: leg}, Kind: kind, Data: payload})
	return err
}

func checkPayload(payload []byte) error {
	if len(payload) > MaxPayload {
		return fmt.Errorf("a report of %d bytes is over the limit of %d", len(payload), MaxPayload)
	}
	return nil
}
