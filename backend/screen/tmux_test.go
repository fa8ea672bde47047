//go:build !windows

package screen

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/term"
)

// tmux is the one pane of a private server. Nothing runs in it: the test writes to its terminal.
type tmux struct {
	t      *testing.T
	socket string
	tty    *os.File
	size   [2]int
}

func startTmux(t *testing.T) *tmux {
	dir, err := os.MkdirTemp("", "tmux") // A test's own folder has too long a name for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	m := &tmux{t: t, socket: filepath.Join(dir, "socket")}
	device := m.run("new-session", "-dP", "-F", "#{pane_tty}", "sleep", "3600", ";", "set", "status", "off")
	t.Cleanup(func() { m.run("kill-server") })
	if m.tty, err = os.OpenFile(strings.TrimSpace(device), os.O_RDWR|syscall.O_NOCTTY, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.tty.Close() })
	return m
}

func (m *tmux) run(args ...string) string {
	command := exec.Command("tmux", append([]string{"-u", "-S", m.socket, "-f", os.DevNull}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(m.socket), "LANG=C.UTF-8"}
	out, err := command.CombinedOutput()
	if err != nil {
		m.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// feed returns once tmux has read the output, which its answer to a query shows.
func (m *tmux) feed(output string) {
	raw, _ := m.tty.SyscallConn()
	_ = raw.Control(func(fd uintptr) { _, _ = term.MakeRaw(int(fd)) })
	_ = m.tty.SetDeadline(time.Now().Add(time.Minute))
	_, err := m.tty.WriteString(output + "\x1b[5n")
	for answers, piece := []byte{}, make([]byte, 256); err == nil && !bytes.HasSuffix(answers, []byte("\x1b[0n")); {
		var n int
		n, err = m.tty.Read(piece)
		answers = append(answers, piece[:n]...)
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *tmux) resize(cols, rows int) {
	if size := [2]int{cols, rows}; size != m.size {
		m.size = size
		m.run("resize-window", "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows))
	}
}

// reset makes the pane like a new one. A full reset leaves the alternate screen on, and a part of the saved cursor.
func (m *tmux) reset(cols, rows int) {
	m.feed("\x1b[?1049l\x1bc")
	m.resize(cols, rows)
	m.feed("\x1bc\x1b7\x1b[3J")
}

// picture is what is compared: the cursor and modes on one line, then each row with a note of every change of style.
type picture []string

func (p picture) String() string { return strings.Join(p, "\n") }

type styledRune struct {
	char  rune
	style Style
}

func pictureOf(cursor Cursor, alt bool, rows [][]styledRune) picture {
	p := picture{fmt.Sprintf("cursor %+v, alternate screen %t", cursor, alt)}
	for _, line := range rows {
		// capture-pane leaves out the erased cells at the end of a row, whatever their colour.
		for len(line) > 0 && line[len(line)-1] == (styledRune{' ', Style{Bg: line[len(line)-1].style.Bg}}) {
			line = line[:len(line)-1]
		}
		var text strings.Builder
		var style Style
		for _, each := range line {
			if each.style != style {
				style = each.style
				fmt.Fprint(&text, style)
			}
			text.WriteRune(each.char)
		}
		p = append(p, "|"+text.String()+"|")
	}
	return p
}

func pictureOfSnapshot(s Snapshot) picture {
	rows := make([][]styledRune, s.Rows)
	for y, spans := range s.Lines {
		for _, span := range spans {
			for _, char := range span.Text {
				rows[y] = append(rows[y], styledRune{char, span.Style})
			}
		}
	}
	return pictureOf(s.Cursor, s.Modes.AltScreen, rows)
}

// picture reads the pane without the emulator's parser, so that a fault there cannot hide itself.
func (m *tmux) picture() picture {
	out := m.run("display", "-p", "#{cursor_x} #{cursor_y} #{cursor_flag} #{alternate_on} #{pane_width}", ";", "capture-pane", "-peN")
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	var cursor Cursor
	var alt bool
	var cols int
	if _, err := fmt.Sscan(lines[0], &cursor.X, &cursor.Y, &cursor.Visible, &alt, &cols); err != nil {
		m.t.Fatalf("%v in %q", err, out)
	}
	cursor.X = min(cursor.X, cols-1)
	var style Style
	var drawing bool
	rows := make([][]styledRune, len(lines)-1)
	for y, line := range lines[1:] {
		for line != "" {
			if rest, found := strings.CutPrefix(line, "\x1b["); found {
				var codes string
				codes, line, _ = strings.Cut(rest, "m")
				style = restyled(style, strings.Split(codes, ";"))
				continue
			}
			char := []rune(line)[0]
			line = line[len(string(char)):]
			if char == '\x0e' || char == '\x0f' {
				drawing = char == '\x0e'
				continue
			}
			if drawn, found := map[rune]rune{'l': '┌', 'q': '─', 'k': '┐', 'x': '│'}[char]; found && drawing {
				char = drawn
			}
			rows[y] = append(rows[y], styledRune{char, style})
		}
	}
	return pictureOf(cursor, alt, rows)
}

// restyled knows the codes that capture-pane writes.
func restyled(s Style, codes []string) Style {
	for ; len(codes) > 0; codes = codes[1:] {
		number := func(i int) int {
			n, _ := strconv.Atoi(strings.Split(codes[i], ":")[0])
			return n
		}
		code, color := number(0), new(Color)
		if target, found := map[int]*Color{3: &s.Fg, 9: &s.Fg, 4: &s.Bg, 10: &s.Bg}[code/10]; found {
			color = target
		}
		switch flag := map[int]*bool{1: &s.Bold, 2: &s.Dim, 3: &s.Italic, 4: &s.Underline, 7: &s.Inverse}[code]; {
		case code == 0:
			s = Style{}
		case flag != nil:
			*flag = true
		case slices.Contains([]int{38, 48, 58}, code) && number(1) == 5:
			*color, codes = Color(codes[2]), codes[2:]
		case slices.Contains([]int{38, 48, 58}, code):
			*color, codes = Color(fmt.Sprintf("#%02x%02x%02x", number(2), number(3), number(4))), codes[4:]
		case code%10 == 9:
			*color = ""
		default:
			*color = Color(strconv.Itoa(code%10 + code/90*8))
		}
	}
	return s
}
