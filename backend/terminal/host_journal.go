package terminal

import (
	"errors"
	"os"
	"time"

	"belay/backend/fault"
	"belay/backend/proc"
)

const (
	journalLimit = 64 << 20
	// storeAgainAfter is the wait between tries while the disk takes nothing.
	storeAgainAfter = time.Second
)

// unstored is what the disk has refused so far, beside the journal's own entries. It is guarded by host.mu.
type unstored struct {
	tree     *proc.Tree
	retrying bool
}

func (h *host) report(entry Entry) error {
	if !entry.Kind.Reported() {
		return fault.New(fault.Usage, "a %q entry cannot be reported", entry.Kind)
	} else if err := checkPayload(entry.Payload); err != nil {
		return err
	}
	h.reporting.Lock()
	defer h.reporting.Unlock()
	if h.exit != nil {
		return ErrGone
	}
	err := h.journal.Append(entry) // Without mu, or keys and output would wait for the disk.
	h.mu.Lock()
	defer h.mu.Unlock()
	h.recorded(err)
	return nil
}

// record needs mu, as does all that follows.
func (h *host) record(entry Entry) { h.recorded(h.journal.Append(entry)) }

func (h *host) recorded(err error) {
	h.retryAfter(err)
	h.records.fire()
	h.changed()
}

// recordTree lets Sweep end a leg's processes, should this one be killed.
func (h *host) recordTree(tree *proc.Tree) {
	h.unstored.tree = tree
	h.retryAfter(h.storeTree())
}

func (h *host) forgetTree() {
	h.unstored.tree = nil
	_ = os.Remove(h.file(treeFile))
}

func (h *host) storeTree() error {
	if h.unstored.tree == nil {
		return nil
	}
	if err := h.writeTree(h.unstored.tree); err != nil {
		return err
	}
	h.unstored.tree = nil
	return nil
}

// retryAfter logs only the first failure of a spell.
func (h *host) retryAfter(err error) {
	if err != nil && !h.unstored.retrying {
		logFailure(err)
		h.unstored.retrying = true
		time.AfterFunc(storeAgainAfter, h.storeAgain)
	}
}

// storeAgain takes mu itself.
func (h *host) storeAgain() {
	defer h.stir()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.exit != nil {
		return
	}
	if h.unstored.retrying = errors.Join(h.storeTree(), h.journal.Flush()) != nil; h.unstored.retrying {
		time.AfterFunc(storeAgainAfter, h.storeAgain)
	}
	h.records.fire()
}
