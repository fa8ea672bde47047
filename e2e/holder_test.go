//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/terminal"
	"belay/backend/terminal/socket"
	"belay/fixtures/rig"
)

// olderHolder listens at an address and refuses everything in protocol 0. It returns what it has been sent.
func olderHolder(r *rig.Rig, address string) (heard func() string) {
	listener, err := socket.Listen(address)
	r.Must(err)
	r.T.Cleanup(func() { _ = listener.Close() })
	var mu sync.Mutex
	var frames []byte
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			framed := socket.Wrap(conn)
			tag, body, _ := framed.Receive()
			mu.Lock()
			frames = append(append(frames, tag), body...)
			mu.Unlock()
			_, _ = framed.Send(0, nil), conn.Close()
		}
	}()
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return string(frames)
	}
}

func TestAHolderThatCannotBeServedCallsForAttentionAndIsLeftRunning(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	agent := rig.JSON[wire.Agent](r, "run", "--detach", "--", "sh", "-c", "echo ready; cat")
	r.UntilScreen(agent.Name, "ready")
	r.Run("down")
	addresses, _ := filepath.Glob(socket.Address(r.State.Agent("*")))
	r.Must(os.Rename(addresses[0], addresses[0]+".real"))
	t.Cleanup(func() { _ = os.Rename(addresses[0]+".real", addresses[0]) })
	olderHolder(r, addresses[0])

	r.Refuses(1, "quit the agent and start it again", "screen", agent.Name)
	item := r.UntilAttention("failing")
	r.Contains("the item", item.Title+item.Detail, agent.Name, "started by a Belay with protocol 0")
	if state := r.Agent(agent.Name).State; state == "lost" || !r.Alive(*agent.PID) {
		t.Errorf("the agent is %s, and its program may be gone", state)
	}
}

func TestAStoppedHolderDoesNotKeepTheDaemonFromStarting(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	agent := rig.JSON[wire.Agent](r, "run", "--detach", "--", "cat")
	r.Run("down")
	r.Must(syscall.Kill(*agent.HolderPID, syscall.SIGSTOP))
	defer func() { r.Must(syscall.Kill(*agent.HolderPID, syscall.SIGCONT)) }()
	r.Contains("the list", r.Run("ls"), agent.Name)
}

func TestAStatusLineReachesAnyHolderAndTheUsersOwnCommand(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	statusLine := func(address string) rig.Result {
		cmd := r.Command("statusline")
		cmd.Env = r.Env.With("BELAY_HOLDER="+address, "GODEBUG=inittrace=1", `BELAY_STATUSLINE=echo "own $(cat)$BELAY_STATUSLINE."; exit 2`)
		cmd.Stdin = strings.NewReader("payload")
		result := r.Finish(cmd)
		if result.Code != 0 || result.Stdout != "own payload.\n" {
			t.Errorf("it exited with %d, and printed %q", result.Code, result.Stdout)
		}
		return result
	}
	r.Run("run", "--detach", "--", "cat")
	addresses, _ := filepath.Glob(socket.Address(r.State.Agent("*")))
	r.Run("down")
	defer r.Run("up")
	if strings.Contains(statusLine(addresses[0]).Stderr, "init net ") {
		t.Error("the whole program was initialised")
	}
	entries, err := terminal.Holder{Dir: filepath.Dir(addresses[0])}.Journal(0)
	if r.Must(err); len(entries) == 0 || string(entries[len(entries)-1].Payload) != "payload" || entries[len(entries)-1].Kind != terminal.StatusLine {
		t.Errorf("the journal holds %+v", entries)
	}

	older := filepath.Join(r.Home, "older")
	heard := olderHolder(r, older)
	statusLine(older)
	if _, again, _ := strings.Cut(heard(), "payload"); !strings.Contains(again, "payload") {
		t.Errorf("it was not sent again in the ordinary way: %q", heard())
	}
}
