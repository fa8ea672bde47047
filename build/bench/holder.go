package main

import (
	"context"
	"fmt"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
)

// holderBench is the memory of the only holder, which shares the program's pages with nothing but the daemon and its viewer.
var holderBench = bench{"holder", measureHolder}

// scrollbackProgram fills the scrollback with wide, coloured rows, and then runs floodProgram.
const scrollbackProgram = `awk 'BEGIN { for (y = 0; y < 20000; y++) { for (x = 0; x < 12; x++) printf "\033[38;5;%dm%9d ", 16 + (x + y) % 216, x * y; print "\033[m" } }'; ` +
	floodProgram

// holderRests is long enough for a quiet holder to have given its spare memory back.
const holderRests = 4 * time.Second

func measureHolder(w *world) (rows []row, err error) {
	path, err := writeFlood(w, logLine)
	if err != nil {
		return nil, err
	}
	terminal, err := attach(w, w.command(w.belay, "run", "--", "sh", "-c", scrollbackProgram, "sh", path))
	if err != nil {
		return nil, err
	}
	agents, err := local.Client{Home: w.home}.Agents(context.Background())
	if err != nil || len(agents) != 1 {
		return nil, fmt.Errorf("found %d agents: %w", len(agents), err)
	}
	for _, step := range []struct {
		what string
		act  func() error
	}{
		{"with full scrollback", func() error { time.Sleep(holderRests); return nil }},
		{"straight after 100 MB", func() error { _, err := flooding(terminal, floodSize)(); return err }},
		{"then with no daemon or viewer", func() error {
			_, err := terminal.pty.WriteString("\x1c")
			if err == nil {
				err = w.run(w.belay, "down")
			}
			w.atClose(func() error { return w.run(w.belay, "up") }) // Only a daemon ends the agent.
			time.Sleep(holderRests)
			return err
		}},
	} {
		if err := step.act(); err != nil {
			return rows, err
		}
		pss, err := pssMiB(wire.Or(agents[0].HolderPID, 0))
		if err != nil {
			return rows, err
		}
		rows = append(rows, limited("PSS of the only holder, "+step.what, mebibytes(pss), mebibytes(16)))
	}
	return rows, nil
}
