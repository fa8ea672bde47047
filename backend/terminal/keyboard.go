package terminal

import (
	"io"
	"sync"
)

// keyboardQueue is how many writes may wait for a program that is not reading.
const keyboardQueue = 64

// keyboard is the one way into a program, so that writes never mix and nothing else waits when it does not read.
type keyboard struct {
	mu        sync.Mutex
	moved     sync.Cond
	queue     []*stroke // the first is being written
	unplugged bool
	idle      chan struct{}
}

// stroke is one write.
type stroke struct {
	data []byte
	// These are guarded by keyboard.mu.
	written int
	done    bool
}

func newKeyboard(program io.Writer) *keyboard {
	k := &keyboard{idle: make(chan struct{})}
	k.moved.L = &k.mu
	go k.feed(program)
	return k
}

func (k *keyboard) feed(program io.Writer) {
	defer close(k.idle)
	k.mu.Lock()
	defer k.mu.Unlock()
	for !k.unplugged {
		if len(k.queue) == 0 {
			k.moved.Wait()
			continue
		}
		s := k.queue[0]
		k.mu.Unlock()
		n, _ := program.Write(s.data)
		k.mu.Lock()
		s.data, s.written, s.done, k.queue = nil, n, true, k.queue[1:]
		k.moved.Broadcast()
	}
	for _, s := range k.queue {
		s.data, s.done = nil, true
	}
	k.queue = nil
	k.moved.Broadcast()
}

// push never waits, so that it can be called under host.mu, which gives all input one order.
func (k *keyboard) push(data []byte) *stroke {
	k.mu.Lock()
	defer k.mu.Unlock()
	s := &stroke{data: data}
	k.queue = append(k.queue, s)
	k.moved.Broadcast()
	return s
}

// offer drops what there is no room for. Typing never takes all of the room.
func (k *keyboard) offer(data []byte) {
	if k != nil && len(data) > 0 && k.waiting() < 2*keyboardQueue {
		k.push(data)
	}
}

func (k *keyboard) waiting() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.queue)
}

func (k *keyboard) awaitRoom() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for len(k.queue) > keyboardQueue {
		k.moved.Wait()
	}
}

// await returns how much of a stroke the terminal took.
func (k *keyboard) await(s *stroke) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	for !s.done {
		k.moved.Wait()
	}
	return s.written
}

// unplug makes sure that nothing meant for one program reaches the next. Writes must already be failing.
func (k *keyboard) unplug() {
	if k != nil {
		k.mu.Lock()
		k.unplugged = true
		k.moved.Broadcast()
		k.mu.Unlock()
		<-k.idle
	}
}
