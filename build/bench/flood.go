package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// floodBench is the time that a program's output takes to come out of the user's terminal, all of it.
var floodBench = bench{"flood", measureFloods}

const (
	floodSize = 100_000_000
	// floodProgram prints the file that it is given for each line that is typed, and then the line.
	floodProgram = `stty -echo; printf '%s' REA DY; while read line; do cat "$1"; printf '\033[m\033[2J\033[H%s' "$line"; done`
	// endMarks are in no flood and no escape sequence. A mark is one character, since tmux may interrupt a word.
	endMarks = "_^|&"
)

func measureFloods(w *world) (rows []row, err error) {
	for _, kind := range []struct {
		what  string
		piece func(*rand.Rand) string
	}{{"plain output", logLine}, {"full-screen redraws", wholeScreen}} {
		flood := pair{what: "100 MB of " + kind.what, peer: "tmux", target: 1, rounds: 3}
		flood.prepare = func(w *world) (trial, trial, error) { return prepareFlood(w, kind.piece) }
		own, err := w.another()
		if err != nil {
			return rows, err
		}
		measured, err := flood.measure(own)
		if rows, err = append(rows, measured...), errors.Join(err, own.close()); err != nil {
			return rows, err
		}
	}
	return rows, nil
}

func prepareFlood(w *world, piece func(*rand.Rand) string) (belay, tmux trial, err error) {
	path, err := writeFlood(w, piece)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs, err := attachBoth(w, "sh", "-c", floodProgram, "sh", path)
	// tmux shows the end and skips what it likes. Belay must pass every byte on.
	return flooding(ours, floodSize), flooding(theirs, 0), err
}

func flooding(t *rawTerminal, leastBytes int) trial {
	round := 0
	return func() (time.Duration, error) {
		round++
		start, before := time.Now(), t.received
		mark := string(endMarks[round%len(endMarks)])
		err := t.exchange(mark+"\r", mark)
		if got := t.received - before; err == nil && got < leastBytes {
			err = fmt.Errorf("only %d of %d bytes arrived", got, leastBytes)
		}
		return time.Since(start), err
	}
}

func writeFlood(w *world, piece func(*rand.Rand) string) (path string, err error) {
	file, err := os.Create(filepath.Join(w.dir, "flood"))
	if err != nil {
		return "", err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	for written := 0; written < floodSize; {
		text := piece(random)
		_, _ = out.WriteString(text) // Flush reports it.
		written += len(text)
	}
	return file.Name(), errors.Join(out.Flush(), file.Close())
}

var floodWords = strings.Fields("ok test build package error warning module index return value func the of in 0.42s 1337 src/main.go:12")

// logLine is 20 to 110 characters of words.
func logLine(random *rand.Rand) string {
	var line strings.Builder
	for width := 20 + random.IntN(78); line.Len() < width; {
		line.WriteString(floodWords[random.IntN(len(floodWords))] + " ")
	}
	return line.String() + "\n"
}

// wholeScreen draws every row of 120x40 anew, as a client does: a border, and words in changing colours.
func wholeScreen(random *rand.Rand) string {
	var screen bytes.Buffer
	screen.WriteString("\x1b[?25l")
	for row := 1; row <= 40; row++ {
		fmt.Fprintf(&screen, "\x1b[%d;1H\x1b[2m│\x1b[m ", row)
		for width := 0; width < 90; {
			words := floodWords[random.IntN(len(floodWords))] + " " + floodWords[random.IntN(len(floodWords))] + " "
			fmt.Fprintf(&screen, "\x1b[38;5;%dm%s", 16+random.IntN(216), words)
			width += len(words)
		}
		screen.WriteString("\x1b[m\x1b[K")
	}
	return screen.String() + "\x1b[?25h"
}
