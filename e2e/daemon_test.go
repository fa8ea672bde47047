package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/tidwall/sjson"

	"belay/backend/api/wire"
	"belay/backend/daemon"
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
	starts := 0
	for _, before := range []func(){func() {}, r.KillDaemon, func() { r.Run("down") }} {
		before()
		var askers sync.WaitGroup
		for i := range 12 {
			askers.Go(func() {
				command := [][]string{{"ls", "--json"}, {"up"}, {"attention"}, {daemon.Command}}[i%4]
				if command[0] == daemon.Command { // It stays if it wins, so only its word is waited for.
					sayReady(r)
				} else if result := r.Try(command...); result.Code != 0 || result.Stderr != "" {
					t.Errorf("belay %s: %+v", command, result)
				}
			})
		}
		askers.Wait()
		starts++
		if log := string(bytesOf(r, r.State.DaemonLog())); strings.Count(log, "started") != starts {
			t.Fatalf("want %d starts; the log has:\n%s", starts, log)
		}
	}
	if info, err := os.Stat(string(r.State)); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("want a private folder: %v, %v", info, err)
	}
}

// sayReady starts a daemon directly, as a service manager would, past the turn that commands take.
func sayReady(r *rig.Rig) {
	r.Must(r.State.Create())
	log, err := os.OpenFile(r.State.DaemonLog(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	r.Must(err)
	defer log.Close()
	cmd := r.Command(daemon.Command)
	cmd.Stderr = log
	output, err := cmd.StdoutPipe()
	r.Must(errors.Join(err, cmd.Start()))
	if said, _ := io.ReadAll(output); string(said) != "ready\n" {
		r.T.Errorf("a daemon said %q", said)
	}
	go func() { _ = cmd.Wait() }()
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

func TestNoTokenGoesToWhoeverTookADeadDaemonsPort(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	address := strings.TrimPrefix(*rig.JSON[wire.Status](r, "up").URL, "http://")
	r.KillDaemon()
	var listener net.Listener
	r.Until("the port is free", func() bool {
		listener, _ = net.Listen("tcp", address)
		return listener != nil
	})
	stranger := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, got *http.Request) {
		if got.Header.Get("Authorization") == "Bearer "+strings.TrimSpace(string(bytesOf(r, r.State.OwnerToken()))) {
			t.Errorf("the stranger got the token with %s", got.URL)
		}
	})}
	go func() { _ = stranger.Serve(listener) }()
	defer stranger.Close()
	if rig.JSON[wire.Status](r, "status").Running {
		t.Error("the stranger was taken for the daemon")
	}
	r.Run("down")

	// Commands trust the address once the lock is taken, so it must go first. A shared lock holds the daemon there.
	probe := flock.New(r.State.DaemonLock())
	r.Must(probe.RLock())
	starter := r.Command("up")
	r.Must(starter.Start())
	r.Until("the address is withdrawn", func() bool { return !isThere(r.State.DaemonAddress()) })
	r.Must(errors.Join(probe.Close(), starter.Wait()))
	if now := *rig.JSON[wire.Status](r, "up").URL; now == "http://"+address {
		t.Errorf("the daemon is at the stranger's address")
	}
}

func TestAReusedPidIsNeitherAliveNorSignalled(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	bystander := exec.Command("sleep", "600")
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	a := r.Agent("shop")
	r.KillDaemon()
	r.Kill(*a.HolderPID)
	r.Until("the agent has gone", func() bool { return !r.Alive(*a.HolderPID) && !r.Alive(*a.PID) })
	r.Must(bystander.Start())
	pid := bystander.Process.Pid
	execute(r, r.State.Database(), fmt.Sprintf(`UPDATE agents SET holder_pid = %d; UPDATE legs SET progress = json_set(progress, '$.pid', %[1]d)`, pid))
	trees, _ := fs.Glob(os.DirFS(string(r.State)), "agents/*/tree.json")
	tree, err := sjson.SetBytes(bytesOf(r, r.State.File(trees[0])), "pid", pid)
	r.Must(err)
	r.Write(r.State.File(trees[0]), string(tree))

	if asked := r.Try("uninstall"); asked.Code != 3 || strings.Contains(asked.Stdout+asked.Stderr, "shop") { // It has no consent.
		t.Errorf("uninstall takes the agent for running: %+v", asked)
	}
	if now := r.Agent("shop"); now.State != "lost" || now.PID != nil || now.HolderPID != nil {
		t.Errorf("the agent is %+v", now)
	}
	for _, command := range []string{"end shop", "restore", "rm shop", "down --all"} {
		r.Try(strings.Fields(command)...)
	}
	r.Must(bystander.Process.Signal(syscall.SIGALRM))
	if err := bystander.Wait(); err == nil || !strings.Contains(err.Error(), "alarm clock") {
		t.Errorf("the bystander was ended by another: %v", err)
	}
}

func TestDeletingTheStateFolderEndsTheDaemon(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	pid, away := *rig.JSON[wire.Status](r, "up").PID, string(r.State)+".away"
	r.Must(os.Rename(string(r.State), away)) // A daemon that is busy could make a file under RemoveAll.
	r.Must(os.RemoveAll(away))
	r.Until("the daemon has gone", func() bool { return !r.Alive(pid) })
	if isThere(r.State.Database()) || isThere(r.State.File("backups")) {
		t.Error("the daemon brought its state back")
	}
}

func TestAKilledDaemonsTemporaryFilesGoWithTheNext(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	held := filepath.Join(r.Home, "held")
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	r.Until("its changes are counted", func() bool { return r.Agent("shop").Changes != nil })
	// git stays in this filter for as long as its list of paths is there.
	r.Must(os.Mkdir(held, 0o700))
	defer os.RemoveAll(held)
	filter := r.Script("filter", `cd "$HOME/held" && printf '%s\n' "$GIT_INDEX_FILE" "$GIT_OBJECT_DIRECTORY" >>paths; while [ -e "$HOME/held/paths" ]; do sleep 0.1; done; cat`)
	r.Write(filepath.Join(".git", "config"), string(bytesOf(r, filepath.Join(r.Repo, ".git", "config")))+fmt.Sprintf("[filter \"slow\"]\nclean = sh '%s'\n", filter))
	r.Write(filepath.Join(".git", "info", "attributes"), "slow.txt filter=slow\n")
	r.Write("slow.txt", "text")
	diff := r.Command("diff", "shop")
	r.Must(diff.Start())
	var paths []string
	r.Until("the diff and the count are both under way", func() bool {
		listed, _ := os.ReadFile(filepath.Join(held, "paths"))
		paths = strings.Split(strings.TrimSpace(string(listed)), "\n")
		return len(paths) >= 4
	})
	r.KillDaemon()
	_ = diff.Wait() // It was cut off.
	r.Run("up")
	for _, path := range paths {
		if isThere(path) {
			t.Errorf("%s is still there", path)
		}
	}
}
