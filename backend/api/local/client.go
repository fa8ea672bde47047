// Package local is the typed client of the daemon, for the CLI, the tray, the window and outside agents.
package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/home"
)

// ErrNotRunning means that no daemon serves the state folder.
var ErrNotRunning = errors.New("the daemon is not running; start it with `belay up`")

// cutOffError is ErrNotRunning for a change that the daemon may have stored before it went.
type cutOffError struct{}

func (cutOffError) Error() string {
	return "the daemon stopped before it answered, so this may or may not have been done; look at `belay events` before you repeat it"
}

func (cutOffError) Unwrap() error { return ErrNotRunning }

// Client finds the daemon anew for each request, so it follows a restart on another port.
type Client struct {
	Home home.Dir
	// Member is set for an agent that Belay did not start.
	Member *Credential
	// Runtime is the conversation or the leg that tool calls come from, where that is known.
	Runtime string
}

// The daemon is on loopback, so a proxy from the environment must not see its token.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// InsideAgent reports whether this process was started by a supervised client.
func InsideAgent() bool {
	return os.Getenv(environ.AgentVar) != "" || os.Getenv(environ.TokenFileVar) != ""
}

// Token is the agent's own inside an agent, and the owner's anywhere else.
func (c Client) Token() (string, error) {
	if c.Member != nil {
		return c.Member.Token, nil
	}
	path := c.Home.OwnerToken()
	if InsideAgent() {
		path = os.Getenv(environ.TokenFileVar)
	}
	token, err := os.ReadFile(path)
	if err != nil && InsideAgent() {
		return "", fault.New(fault.Refused, "this agent's token cannot be read (%w); run the command outside the agent", err)
	}
	return strings.TrimSpace(string(token)), err
}

// Running reports whether a daemon holds the lock. A busy daemon is never taken for a dead one, and a token is
// never sent to whatever has since taken a dead one's port.
func (c Client) Running() bool {
	lock := flock.New(c.Home.DaemonLock())
	free, err := lock.TryRLock()
	_ = lock.Close()
	return err == nil && !free
}

// dies reports whether the daemon is going: one that was killed drops its connections a moment before its lock.
func (c Client) dies() bool {
	for deadline := time.Now().Add(2 * time.Second); c.Running(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// elsewhere reports whether the daemon is known only by its address.
func (c Client) elsewhere() bool {
	return c.Member != nil && (c.Member.State == "" || c.Member.Encrypted())
}

// Address is where the daemon listens now.
func (c Client) Address() (string, error) {
	if c.elsewhere() {
		return c.Member.Address, nil
	} else if !c.Running() {
		return "", ErrNotRunning
	}
	base, err := os.ReadFile(c.Home.DaemonAddress())
	if errors.Is(err, fs.ErrNotExist) {
		return "", ErrNotRunning
	}
	return string(base), err
}

func (c Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	base, err := c.Address()
	if err != nil {
		return nil, err
	}
	token, err := c.Token()
	if err != nil {
		return nil, err
	}
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, base+wire.Prefix+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set(wire.RuntimeHeader, c.Runtime)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.exchange(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		problem := wire.Problem{Kind: string(fault.Failed), Detail: "the daemon answered " + response.Status}
		_ = json.NewDecoder(response.Body).Decode(&problem)
		return nil, fault.New(fault.Kind(problem.Kind), "%s", problem.Detail)
	}
	return response, nil
}

func (c Client) exchange(request *http.Request) (*http.Response, error) {
	if c.elsewhere() {
		return c.Member.exchange(request)
	}
	response, err := direct.Do(request)
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return nil, ErrNotRunning
	} else if err != nil && request.Context().Err() == nil && c.dies() {
		if request.Method != http.MethodGet {
			return nil, cutOffError{}
		}
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, fmt.Errorf("the daemon did not answer (%w); see %s", err, c.Home.DaemonLog())
	}
	return response, nil
}

func call[T any](ctx context.Context, c Client, method, path string, body any) (T, error) {
	var result T
	response, err := c.send(ctx, method, path, body)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		err = json.NewDecoder(response.Body).Decode(&result)
	}
	if err != nil && c.elsewhere() {
		err = &AwayError{Address: c.Member.Address, Cause: fmt.Errorf("its answer cannot be read: %w", err), Sent: true}
	}
	return result, err
}

func (c Client) do(ctx context.Context, method, path string, body any) error {
	_, err := call[struct{}](ctx, c, method, path, body)
	return err
}
