// Package quick answers `belay hook` and `belay statusline` before the rest of the program has been initialised, which
// takes three times as long as they do. Go initialises a package as soon as its imports are, in the order of their
// paths, so this one may import nothing but os and syscall. Whatever it does not handle is left to the ordinary command.
package quick

// These mark a connection's first frame as a report: the leg's id, a zero byte and the payload. The holder hangs up
// once it is in the journal, and answers only if it does not know the tag.
const (
	HookTag       = 'H'
	StatusLineTag = 'L'
)

// Unreported is standard input, if it was read here for a holder that then did not know the tag.
var Unreported []byte
