package main

import "time"

// echoBench is the time from a key's entering the user's terminal until the supervised program's echo leaves it.
var echoBench = bench{"echo", measureEcho}

const (
	// The echo comes from a process, as a client's does, and not from the kernel.
	echoProgram = "stty raw -echo; printf '%s' REA DY; exec cat"
	// No escape sequence that either side sends has this character in it.
	key = "_"
	// Each key finds every process asleep, as in typing, and tmux does not take the keys for a paste.
	betweenKeys = 3 * time.Millisecond
	echoRounds  = 3000
)

func measureEcho(w *world) ([]row, error) {
	belay, tmux, err := attachBoth(w, "sh", "-c", echoProgram)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := alternate(echoRounds, typing(belay), typing(tmux))
	if err != nil {
		return nil, err
	}
	return []row{
		ratio("Keystroke to echo, median", duration(ours.percentile(50)), "tmux", duration(theirs.percentile(50)), 1),
		ratio("Keystroke to echo, 99th percentile", duration(ours.percentile(99)), "tmux", duration(theirs.percentile(99)), 1),
	}, nil
}

func typing(t *rawTerminal) trial {
	return func() (time.Duration, error) {
		time.Sleep(betweenKeys)
		start := time.Now()
		err := t.exchange(key, key)
		return time.Since(start), err
	}
}
