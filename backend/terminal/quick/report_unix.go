//go:build unix

package quick

import (
	"os"
	"syscall"
)

const (
	maxReport = 8 << 20
	maxInput  = 64 << 20
)

//nolint:gochecknoinits // This is the one that spares a hook all the others.
func init() {
	switch args := os.Args; {
	case len(args) > 3 && args[1] == "hook" && args[2] == "--memory" && os.Getenv("BELAY_RULES") != "":
		if _, err := os.Stat(os.Getenv("BELAY_RULES")); err != nil { // The agent has no rule lines.
			readInput() // A client may take a closed pipe for a failure.
			os.Exit(0)
		}
	case len(args) == 2 && args[1] == "hook" && !offerWaits():
		if _, done := report(HookTag); done {
			os.Exit(0)
		}
	case len(args) == 2 && args[1] == "statusline":
		if payload, done := report(StatusLineTag); done {
			drawOwnLine(payload)
			os.Exit(0)
		}
	}
}

// report passes standard input to the holder. It is done even if the holder is stuck, which must not hold up the client.
func report(tag byte) (payload []byte, done bool) {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, false
	}
	holder := os.NewFile(uintptr(socket), "holder")
	defer holder.Close()
	limit := syscall.Timeval{Sec: 2}
	for _, option := range []int{syscall.SO_SNDTIMEO, syscall.SO_RCVTIMEO} {
		_ = syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, option, &limit)
	}
	if syscall.Connect(socket, &syscall.SockaddrUnix{Name: os.Getenv("BELAY_HOLDER")}) != nil {
		return nil, false
	}
	leg := os.Getenv("BELAY_LEG")
	if payload = readInput(); len(payload) > maxReport {
		return payload, true
	}
	size := len(leg) + 1 + len(payload)
	frame := append([]byte{tag, byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size)}, leg...)
	if _, err := holder.Write(append(append(frame, 0), payload...)); err != nil {
		return payload, true
	}
	if answered, _ := holder.Read(frame); answered > 0 {
		Unreported = payload
		return nil, false
	}
	return payload, true
}

func readInput() (input []byte) {
	var err error
	for chunk := make([]byte, 32<<10); err == nil; {
		var n int
		if n, err = os.Stdin.Read(chunk); len(input) < maxInput {
			input = append(input, chunk[:n]...)
		}
	}
	return input
}

// drawOwnLine runs the user's own status line command, if they have one.
func drawOwnLine(payload []byte) {
	const variable = "BELAY_STATUSLINE"
	own := os.Getenv(variable)
	if own == "" {
		return
	}
	_ = os.Unsetenv(variable) // Their command may itself be this one.
	reader, writer, err := os.Pipe()
	if err != nil {
		return
	}
	shell, err := os.StartProcess("/bin/sh", []string{"/bin/sh", "-c", own}, &os.ProcAttr{Files: []*os.File{reader, os.Stdout, os.Stderr}})
	if err != nil {
		return
	}
	_ = reader.Close()
	_, _ = writer.Write(payload) // It need not read it.
	_ = writer.Close()
	_, _ = shell.Wait()
}

func offerWaits() bool {
	const ending = ".offer"
	entries, _ := os.ReadDir(os.Getenv("BELAY_OFFERS"))
	for _, entry := range entries {
		if name := entry.Name(); len(name) > len(ending) && name[len(name)-len(ending):] == ending {
			return true
		}
	}
	return false
}
