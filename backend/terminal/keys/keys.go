// Package keys tells what a person typed from the other things that a terminal sends.
package keys

import (
	"bytes"
	"strconv"
	"strings"
)

// Kind says where a piece of input came from.
type Kind int

// The kinds.
const (
	Typed   Kind = iota // keys and pastes
	Detach              // Ctrl+\, in any encoding
	Passive             // the mouse, and the release of a key
	Reply               // the answer to a query, or a report of focus, theme or size
)

const (
	esc           = 0x1b
	ctrlBackslash = 0x1c
	pasteStart    = "\x1b[200~"
	pasteEnd      = "\x1b[201~"
	// An unfinished sequence longer than these is given up on and counts as typed.
	maxControl = 256
	maxString  = 1 << 20
)

// Piece is a run of input of one kind.
type Piece struct {
	Kind Kind
	Data []byte
}

// Splitter reads one terminal's input. The zero value is ready.
type Splitter struct {
	held    []byte
	pasting bool
	matched int // bytes of pasteEnd seen
}

// Split cuts the next input into pieces, which share its memory. The start of a sequence that no key sends by
// itself is held back until the rest comes, so Esc and Alt+[ are never delayed.
func (s *Splitter) Split(data []byte) (pieces []Piece) {
	if s.held != nil {
		data, s.held = append(s.held, data...), nil
	}
	for start, at := 0, 0; at < len(data); {
		kind, size := s.next(data[at:])
		if size == 0 {
			s.held = bytes.Clone(data[at:])
			break
		}
		if last := len(pieces) - 1; last < 0 || pieces[last].Kind != kind {
			pieces, start = append(pieces, Piece{Kind: kind}), at
		}
		at += size
		pieces[len(pieces)-1].Data = data[start:at]
	}
	return pieces
}

// next measures the first key or sequence. A size of 0 means that it is unfinished.
func (s *Splitter) next(data []byte) (Kind, int) {
	switch {
	case s.pasting:
		s.paste(data[0])
	case data[0] == ctrlBackslash:
		return Detach, 1
	case data[0] != esc || len(data) < 3:
	case data[1] == '[':
		kind, size := control(data)
		s.pasting = string(data[:size]) == pasteStart
		return kind, size
	case data[1] == ']' && isDigit(data[2]), data[1] == '_' && data[2] == 'G',
		data[1] == 'P' && (isDigit(data[2]) || data[2] == '>' || data[2] == '!'):
		return replyString(data)
	}
	return Typed, 1
}

func (s *Splitter) paste(b byte) {
	if b != pasteEnd[s.matched] {
		s.matched = 0
	}
	if b == pasteEnd[s.matched] {
		s.matched++
	}
	if s.matched == len(pasteEnd) {
		s.pasting, s.matched = false, 0
	}
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func replyString(data []byte) (Kind, int) {
	for i := 2; i < min(len(data), maxString); i++ {
		switch b := data[i]; {
		case b == '\a':
			return Reply, i + 1
		case b == esc && i+1 == len(data):
			return Reply, 0
		case b == esc && data[i+1] == '\\':
			return Reply, i + 2
		case b < ' ':
			return Typed, i
		}
	}
	if len(data) >= maxString {
		return Typed, maxString
	}
	return Reply, 0
}

func control(data []byte) (Kind, int) {
	const oldMouse = len("\x1b[Mbxy")
	if data[2] == 'M' {
		if len(data) < oldMouse {
			return Passive, 0
		}
		return Passive, oldMouse
	}
	for i := 2; i < len(data); i++ {
		switch b := data[i]; {
		case b >= '@' && b <= '~':
			return classify(string(data[2:i]), b), i + 1
		case b < ' ' || b > '~' || i > maxControl, b == '$' && !bytes.Contains(data[:i], []byte(";")): // rxvt ends keys with $.
			return Typed, i
		}
	}
	return Typed, 0
}

func classify(params string, final byte) Kind {
	switch {
	case strings.HasPrefix(params, "<"), final == 'M':
		return Passive
	case strings.HasPrefix(params, "?"), strings.HasPrefix(params, ">"), strings.HasSuffix(params, "$"):
		return Reply
	case params == "" && (final == 'I' || final == 'O'), params != "" && strings.IndexByte("Rnt", final) >= 0:
		return Reply
	}
	field := append(strings.Split(params, ";"), "", "", "")
	if final == '_' { // Windows: key, scan code, character, down
		switch {
		case field[3] != "1":
			return Passive
		case field[2] == strconv.Itoa(ctrlBackslash):
			return Detach
		}
		return Typed
	}
	key, _, _ := strings.Cut(field[0], ":")
	modifiers, event, _ := strings.Cut(field[1], ":")
	switch {
	case event == "3":
		return Passive
	case onlyCtrl(modifiers) && (final == 'u' && key == "92" || final == '~' && key == "27" && field[2] == "92"):
		return Detach
	}
	return Typed
}
