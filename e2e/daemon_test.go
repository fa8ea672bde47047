package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

// request calls the API. Headers come as name, value, name, value.
func request(r *rig.Rig, method, path string, headers ...string) *http.Response {
	r.T.Helper()
	req, err := http.NewRequestWithContext(r.T.Context(), method, *rig.JSON[wire.Status](r, "up").URL+path, nil)
	r.Must(err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	response, err := http.DefaultClient.Do(req)
	r.Must(err)
	return response
}

func ownerBearer(r *rig.Rig) string { return "Bearer " + strings.TrimSpace(r.Run("token")) }

func TestEveryRequestIsAuthenticated(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	owner := ownerBearer(r)
	for _, c := range []struct {
		path, saying string
		status       int
		headers      []string
	}{
		{"/api/v1/agents", "[]", 200, []string{"Authorization", owner}},
		{"/api/v1/openapi.json", "listAgents", 200, []string{"Authorization", owner}},
		{"/api/v1/agents", "has no token", 401, nil},
		{"/api/v1/openapi.json", "has no token", 401, nil},
		{"/api/v1/events/stream", "has no token", 401, nil},
		{"/", "belay open", 401, nil},
		{"/signin?code=9999999999.x", "belay open", 401, nil},
		{"/api/v1/agents", "not valid", 401, []string{"Authorization", "Bearer "}},
		{"/api/v1/agents", "not valid", 401, []string{"Authorization", owner + "x"}},
		{"/api/v1/agents", "Origin", 403, []string{"Authorization", owner, "Origin", "http://127.0.0.1:1"}},
		{"/api/v1/agents", "Host", 403, []string{"Authorization", owner, "Host", "shop.example:80"}},
		{"/api/v1/agents/nobody", "no agent named", 404, []string{"Authorization", owner}},
		{"/api/v1/events?limit=0", "limit", 422, []string{"Authorization", owner}},
	} {
		response := request(r, http.MethodGet, c.path, c.headers...)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.status || !strings.Contains(string(body), c.saying) || response.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s %v: %d %.200s", c.path, c.headers, response.StatusCode, body)
		}
	}
}

func TestALinkSignsABrowserIn(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	jar, _ := cookiejar.New(nil)
	link := strings.TrimSpace(r.Run())
	for _, address := range []string{link, *rig.JSON[wire.Status](r, "status").URL + "/api/v1/agents"} {
		response, err := (&http.Client{Jar: jar}).Get(address)
		r.Must(err)
		if response.Body.Close(); response.StatusCode == http.StatusUnauthorized {
			t.Errorf("%s is refused", address)
		}
	}
	if strings.Contains(link, strings.TrimSpace(r.Run("token"))) {
		t.Error("the link holds the owner's token")
	}
}

func TestAnAgentHasOnlyItsOwnPowers(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "other", "--", "cat")
	r.Run("run", "--detach", "--name", "inner", "--", "sh", "-c", `
		for c in ls token trust "end other" "type other x" "run --detach --name child -- cat" "end child" down "open --print"; do
			belay $c >/dev/null 2>&1; printf '%s ' $?
		done
		BELAY_TOKEN_FILE=/missing belay ls >/dev/null 2>&1; echo $? finished; cat`)
	r.UntilScreen("inner", "finished")
	r.Contains("the exit codes", r.Run("screen", "inner"), "0 3 3 3 3 0 0 3 3 3 finished")
	if actor := r.Events("agent.ending")[0].Actor; actor != "agent:inner" {
		t.Errorf("the actor is %s", actor)
	}
}

func TestTheStreamResumesAfterAnID(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "first", "--", "cat")
	seen := rig.JSON[[]wire.Event](r, "events")
	r.Run("down")
	response := request(r, http.MethodGet, "/api/v1/events/stream", "Authorization", ownerBearer(r), "Last-Event-ID", fmt.Sprint(seen[0].ID))
	defer response.Body.Close()
	r.Run("end", "first")
	next := seen[0].ID + 1
	for lines := bufio.NewScanner(response.Body); !strings.Contains(lines.Text(), "agent.ended"); {
		if !lines.Scan() {
			t.Fatal("the stream ended")
		} else if id, ok := strings.CutPrefix(lines.Text(), "id: "); ok {
			if id != fmt.Sprint(next) {
				t.Fatalf("got the event %s, want %d", id, next)
			}
			next++
		}
	}
}

func TestOneDaemonStartsHoweverManyAsk(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	if status := rig.JSON[wire.Status](r, "status"); status.Running || status.PID != nil {
		t.Fatalf("before the start: %+v", status)
	}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if result := r.Try("ls", "--json"); strings.TrimSpace(result.Stdout) != "[]" {
				t.Errorf("got %+v", result)
			}
		})
	}
	askers.Wait()
	log, _ := os.ReadFile(r.State.DaemonLog())
	if info, err := os.Stat(string(r.State)); err != nil || info.Mode().Perm() != 0o700 || strings.Count(string(log), "started") != 1 {
		t.Errorf("want a private folder and one start; the log has:\n%s", log)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	r.Must(err)
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	env := r.Env
	r.Env = env.With("BELAY_PORT=" + port)
	r.Refuses(1, "port "+port+" is taken", "up")

	r.Env = env
	r.Write(r.State.Settings(), "tray = true\norder = [claude")
	r.Refuses(1, "config.toml:2", "ls")
	r.Write(r.State.Settings(), "")
	r.Write(filepath.Join(".belay", "config.toml"), "ordre = []")
	r.Refuses(1, `config.toml:1: there is no setting "ordre"`, "claude", "--detach")
	r.Write(filepath.Join(".belay", "config.toml"), "")

	r.Env = env.With("PATH=" + rig.Bin)
	r.Refuses(1, "Claude Code is not installed", "claude")
	r.Refuses(1, "nothing is not on PATH", "run", "--", "nothing")
	r.Env = env
	r.Refuses(1, `no agent named "nobody"`, "attach", "nobody")
	r.Refuses(2, "cannot be an agent's name", "run", "--name", "../up", "--", "cat")
	r.Refuses(2, `there is no client "gpt"`, "claude", "--order", "codex,gpt")
	r.Refuses(2, "--size must be", "claude", "--size", "big")
	r.Refuses(2, "unknown command", "lss")
	r.Refuses(2, "an argument is missing", "end")
	r.Refuses(2, "must be true or false", "config", "set", "tray", "maybe")
	if left := r.Run("ls", "--json"); strings.TrimSpace(left) != "[]" {
		t.Errorf("a refused start left %s", left)
	}
}

func TestTheFirstCommandAfterAKillStartsANewDaemon(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for last, i := 0, 0; i < 15; i++ {
		pid := *rig.JSON[wire.Status](r, "up").PID
		if pid == last {
			t.Fatal("a daemon that was killed answered")
		}
		r.Kill(pid)
		last = pid
	}
}
