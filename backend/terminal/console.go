package terminal

import (
	"os"
	"sync"

	"golang.org/x/term"
)

// console is this process's own terminal.
type console struct {
	mu      sync.Mutex
	restore func()
}

// take passes every byte through, in both directions.
func (c *console) take() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	input := int(os.Stdin.Fd())
	before, err := term.MakeRaw(input)
	if err != nil {
		return err
	}
	restoreOutput := passOutput()
	c.restore = func() {
		restoreOutput()
		_ = term.Restore(input, before)
	}
	return nil
}

// reclaimed tells whether the terminal was put to another use while this process was stopped.
func (c *console) reclaimed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.restore != nil && leftRawMode()
}

func (c *console) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restore != nil {
		c.restore()
		c.restore = nil
	}
}
