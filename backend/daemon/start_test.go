package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"belay/backend/api/local"
	"belay/backend/environ"
	"belay/backend/home"
)

func TestADaemonThatNeverAnswersIsGivenUpOn(t *testing.T) {
	t.Setenv(environ.AgentVar, "")
	t.Setenv(environ.TokenFileVar, "")
	dir := home.Dir(t.TempDir())
	release, err := claim(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	deaf, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer deaf.Close()
	if _, err := ownerToken(dir); err != nil {
		t.Fatal(err)
	}
	for _, url := range []string{"http://127.0.0.1:a-longer-one", "http://" + deaf.Addr().String()} {
		if err := errors.Join(withdrawAddress(dir), publishAddress(dir, url)); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := Ensure(ctx, local.Client{Home: dir}); !strings.Contains(fmt.Sprint(err), "is running, but does not answer") {
		t.Errorf("got %v", err)
	}
}
