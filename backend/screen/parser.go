package screen

import (
	"bytes"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxSequence is how much of one escape sequence is kept. Longer ones are images and clipboards.
	maxSequence = 4096
	maxParams   = 32
	maxNumber   = 1<<16 - 1
	omitted     = -1
)

// handler is told what a parser reads. No argument outlives its call.
type handler interface {
	// text is given a run with no ASCII control in it, which does not end in the middle of a valid character.
	text(run []byte)
	control(b byte)
	esc(name []byte)
	csi(c *command)
	osc(number int, payload []byte)
}

// command is a control sequence.
type command struct {
	name   []byte // the sequence without its parameters, such as "?h"
	params []int
	colons uint64 // bit i is set if a colon comes before parameter i
}

func (c *command) param(i, fallback int) int {
	if i >= len(c.params) || c.params[i] == omitted {
		return fallback
	}
	return c.params[i]
}

// count is a parameter for which 0 means 1.
func (c *command) count(i int) int { return max(c.param(i, 1), 1) }

func (c *command) final() byte { return c.name[len(c.name)-1] }

// parse reads what follows "ESC [", and tells whether it is well formed.
func (c *command) parse(body []byte) bool {
	c.name, c.params, c.colons = c.name[:0], c.params[:0], 0
	if body[0] >= '<' && body[0] <= '?' {
		c.name, body = append(c.name, body[0]), body[1:]
	}
	number, i := omitted, 0
	for ; body[i] >= '0' && body[i] <= ';'; i++ {
		if body[i] <= '9' {
			number = min(max(number, 0)*10+int(body[i]-'0'), maxNumber)
			continue
		}
		if c.params, number = append(c.params, number), omitted; len(c.params) == maxParams {
			return false
		}
		if body[i] == ':' {
			c.colons |= 1 << len(c.params)
		}
	}
	if i > 0 {
		c.params = append(c.params, number)
	}
	c.name = append(c.name, body[i:]...)
	return true
}

type parserState uint8

const (
	inText parserState = iota
	inCharacter
	inEscape
	inCommand
	inString
)

// parser splits output into text, controls and sequences, a run at a time. It reads UTF-8 only, so that no byte of a
// character is taken for an 8-bit control. Its zero value is ready.
type parser struct {
	state parserState
	// sequence holds the bytes of the escape sequence or character being read.
	sequence []byte
	command  command
}

func (p *parser) feed(data []byte, to handler) {
	for len(data) > 0 {
		read := 1
		switch b := data[0]; {
		case p.state == inCharacter:
			read = p.readCharacter(b, to)
		case b == ansi.NUL: // Padding, which comes in runs.
			read = len(data) - len(bytes.TrimLeft(data, "\x00"))
		case isControl(b):
			p.readControl(b, to)
		case p.state == inText:
			read = p.readText(data, to)
		case p.state == inString:
			read = textLength(data)
			p.keep(data[:read])
		case b >= utf8.RuneSelf: // It means nothing inside a sequence.
		case p.state == inEscape:
			p.readEscape(b, to)
		default:
			read = p.readCommand(data, to)
		}
		data = data[read:]
	}
}

func isControl(b byte) bool { return b < ' ' || b == ansi.DEL }

func textLength(data []byte) int {
	for i, b := range data {
		if isControl(b) {
			return i
		}
	}
	return len(data)
}

func (p *parser) keep(data []byte) {
	p.sequence = append(p.sequence, data[:min(len(data), maxSequence-len(p.sequence))]...)
}

func (p *parser) reset() { p.state, p.sequence = inText, p.sequence[:0] }

func (p *parser) readText(data []byte, to handler) int {
	length := textLength(data)
	run := data[:length]
	if length == len(data) {
		for start := length - 1; start >= max(length-utf8.UTFMax+1, 0); start-- {
			if !utf8.FullRune(data[start:]) {
				p.state, run = inCharacter, data[:start]
				p.keep(data[start:])
				break
			}
		}
	}
	to.text(run)
	return length
}

// readCharacter goes on with a character that the last piece of output left unfinished.
func (p *parser) readCharacter(b byte, to handler) (read int) {
	if !utf8.RuneStart(b) {
		if p.sequence, read = append(p.sequence, b), 1; !utf8.FullRune(p.sequence) {
			return read
		}
	}
	to.text(p.sequence)
	p.reset()
	return read
}

func (p *parser) readControl(b byte, to handler) {
	inOSC := p.state == inString && p.sequence[1] == ']'
	switch {
	case b == ansi.ESC:
		if inOSC {
			p.finishOSC(to)
		}
		p.state, p.sequence = inEscape, append(p.sequence[:0], b)
	case b == ansi.BEL && inOSC:
		p.finishOSC(to)
	case b == ansi.CAN || b == ansi.SUB:
		p.reset()
	case p.state != inString:
		to.control(b)
	}
}

func (p *parser) readEscape(b byte, to handler) {
	first := len(p.sequence) == 1
	if len(p.sequence) < maxSequence {
		p.sequence = append(p.sequence, b)
	}
	switch {
	case first && b == '[':
		p.state = inCommand
	case first && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		p.state = inString
	case b >= '0':
		to.esc(p.sequence[1:])
		p.reset()
	}
}

func (p *parser) readCommand(data []byte, to handler) int {
	end := 0
	for end < len(data) && data[end] >= ' ' && data[end] < '@' {
		end++
	}
	if end == len(data) || data[end] < '@' || data[end] >= ansi.DEL {
		p.keep(data[:end])
		return end
	}
	p.keep(data[:end+1])
	if len(p.sequence) < maxSequence && p.command.parse(p.sequence[2:]) {
		to.csi(&p.command)
	}
	p.reset()
	return end + 1
}

func (p *parser) finishOSC(to handler) {
	defer p.reset()
	digits, payload, _ := bytes.Cut(p.sequence[2:], []byte(";"))
	number := 0
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return
		}
		number = min(number*10+int(digit-'0'), maxNumber)
	}
	if len(digits) > 0 {
		to.osc(number, payload)
	}
}
