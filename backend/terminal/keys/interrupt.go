package keys

import (
	"strconv"
	"strings"
)

// Press is the first key in some typing.
type Press int

// The presses.
const (
	NoKey    Press = iota // only modifiers, which some terminals report as they go down
	CtrlC                 // in any encoding
	OtherKey              // or a paste
)

const etx = 0x03

// First tells which key some typing starts with.
func First(data []byte) Press {
	for len(data) > 0 {
		if data[0] == etx {
			return CtrlC
		}
		if len(data) < 3 || data[0] != esc || data[1] != '[' {
			return OtherKey
		}
		kind, size := control(data)
		if size < 3 {
			return OtherKey
		}
		if kind != Passive {
			if press := encoded(string(data[2:size-1]), data[size-1]); press != NoKey {
				return press
			}
		}
		data = data[size:]
	}
	return NoKey
}

func encoded(params string, final byte) Press {
	const kittyCapsLock, kittyNumLock, kittyFirstModifier, kittyLastModifier = 57358, 57360, 57441, 57454
	field := append(strings.Split(params, ";"), "", "")
	codes := append(strings.Split(field[0], ":"), "", "") // the key, shifted, and on a US layout
	key, _ := strconv.Atoi(codes[0])
	modifiers, _, _ := strings.Cut(field[1], ":")
	switch {
	case final == '_' && field[2] == strconv.Itoa(etx),
		onlyCtrl(modifiers) && final == 'u' && (key == 'c' || key > 0x7f && codes[2] == "99"),
		onlyCtrl(modifiers) && final == '~' && key == 27 && (field[2] == "99" || field[2] == "67"):
		return CtrlC
	case final == '_' && key >= 16 && key <= 18, // Shift, Ctrl and Alt on Windows
		final == 'u' && (key >= kittyCapsLock && key <= kittyNumLock || key >= kittyFirstModifier && key <= kittyLastModifier):
		return NoKey
	}
	return OtherKey
}

func onlyCtrl(modifiers string) bool {
	const ctrl, locks = 4, 64 | 128
	held, _ := strconv.Atoi(modifiers)
	return (held-1)&^locks == ctrl
}
