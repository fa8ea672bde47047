// Package argv reads and writes the command lines of clients.
package argv

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// Grammar names the flags that take values. Any other flag is a switch.
type Grammar struct {
	One      []string
	Optional []string
	Many     []string
}

// Arg is a flag with its values, or an operand, whose Flag is empty.
type Arg struct {
	Flag  string
	Value string
	words []string
}

// Line is a parsed command line.
type Line struct {
	// Args come before "--".
	Args []Arg
	// Literal come after it.
	Literal []string
}

// Parse never fails: judging the arguments is the client's job.
func (g Grammar) Parse(words []string) Line {
	var line Line
	for len(words) > 0 {
		if words[0] == "--" {
			line.Literal = slices.Clone(words[1:])
			break
		}
		arg := g.next(words)
		line.Args, words = append(line.Args, arg), words[len(arg.words):]
	}
	return line
}

func (g Grammar) next(words []string) Arg {
	word := words[0]
	if !isFlag(word) {
		return Arg{Value: word, words: words[:1]}
	}
	if short := word[:2]; len(word) > 2 && slices.Contains(slices.Concat(g.One, g.Optional, g.Many), short) {
		return Arg{short, strings.TrimPrefix(word[2:], "="), words[:1]}
	}
	if flag, value, joined := strings.Cut(word, "="); joined {
		return Arg{flag, value, words[:1]}
	}
	end := 1
	takes := func() bool { return end < len(words) && !isFlag(words[end]) }
	switch {
	case slices.Contains(g.One, word) && len(words) > 1, slices.Contains(g.Optional, word) && takes():
		end++
	case slices.Contains(g.Many, word):
		for takes() {
			end++
		}
	}
	return Arg{word, strings.Join(words[1:end], " "), words[:end]}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Values lists the value of each use of the named flags.
func (l Line) Values(flags ...string) []string {
	var values []string
	for _, arg := range l.Args {
		if slices.Contains(flags, arg.Flag) {
			values = append(values, arg.Value)
		}
	}
	return values
}

// Last is the value that wins among the named flags.
func (l Line) Last(flags ...string) (value string, given bool) {
	values := l.Values(flags...)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// Has reports whether any of the flags was given.
func (l Line) Has(flags ...string) bool { return len(l.Values(flags...)) > 0 }

// Operands lists what is neither a flag nor a flag's value.
func (l Line) Operands() []string { return append(l.Values(""), l.Literal...) }

// Without drops flags.
func (l Line) Without(flags ...string) Line {
	l.Args = slices.DeleteFunc(slices.Clone(l.Args), func(arg Arg) bool { return slices.Contains(flags, arg.Flag) })
	return l
}

// Flags drops the operands.
func (l Line) Flags() Line { return Line{Args: l.Without("").Args} }

// With adds words after the user's flags.
func (l Line) With(words ...string) Line {
	l.Args = append(slices.Clone(l.Args), Arg{Flag: "--", words: words})
	return l
}

// WithPrompt makes prompt the operand that follows the first keep, joined to any prompt that was there.
func (l Line) WithPrompt(keep int, prompt string) Line {
	text := strings.Join(append(l.Operands()[keep:], prompt), "\n\n")
	l.Args = slices.DeleteFunc(slices.Clone(l.Args), func(arg Arg) bool {
		if arg.Flag != "" {
			return false
		}
		keep--
		return keep < 0
	})
	l.Literal = append(slices.Clone(l.Literal[:max(keep, 0)]), AsText(text))
	return l
}

// AsText keeps a client from taking a prompt for a slash command, a shell command, a flag, a subcommand or "exit".
// A leading space would not do: Claude Code trims it.
func AsText(prompt string) string {
	trimmed := strings.TrimFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if strings.IndexAny(trimmed, "/!-") == 0 || !strings.ContainsFunc(trimmed, unicode.IsSpace) {
		return "Task: " + trimmed
	}
	return prompt
}

// Words is the line as it is passed to the program.
func (l Line) Words() []string {
	var words []string
	for _, arg := range l.Args {
		words = append(words, arg.words...)
	}
	if len(l.Literal) > 0 {
		words = append(append(words, "--"), l.Literal...)
	}
	return words
}

// ShellCommand is how a client's shell runs program with one plain word.
func ShellCommand(program, word string) string {
	program = filepath.ToSlash(program)
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:", r)
	}
	switch {
	case !strings.ContainsFunc(program, special):
	case runtime.GOOS == "windows":
		program = `"` + program + `"`
	default:
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	return program + " " + word
}
