// Package quick answers `belay hook` before the rest of the program has been initialised, which takes three times as
// long as the hook itself. Go initialises a package as soon as its imports are, in the order of their paths, so this
// one may import nothing but os and syscall. Whatever it does not handle is left to the ordinary command.
package quick

// HookTag marks a connection's first frame as a hook's report: the leg's id, a zero byte and the payload.
const HookTag = 'H'
