package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestAnAgentOutlivesItsTerminalAndGivesItsExitCode(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	first := r.Terminal("run", "--name", "Café", "--", "sh", "-c", `echo ready; read a; echo "got $a"; read b; exit 42`)
	first.Until("ready")
	first.Type("one\r")
	first.Until("got one")
	first.Close()

	r.Run("down")
	second, third := r.Terminal("attach", "café"), r.Terminal("attach", "Café")
	second.Until("got one")
	third.Until("got one")
	r.Refuses(3, "still running", "rm", "Café")
	r.Refuses(1, "is running", "run", "--name", "café", "--", "cat")
	r.Run("type", "Café", "two", "--enter")
	if a, b := second.Wait(), third.Wait(); a != 42 || b != 42 {
		t.Errorf("the exit codes are %d and %d", a, b)
	}
	r.UntilState("Café", "ended")
	if agent := r.Agent("Café"); *agent.ExitCode != 42 || agent.PID != nil || agent.Client != nil || *agent.Branch != "main" {
		t.Errorf("the agent is %+v", agent)
	}
	r.Contains("the last screen", r.Run("screen", "Café"), "got one")
	r.Run("rm", "--ended")
	if left, _ := os.ReadDir(r.State.File("agents")); len(left) > 0 {
		t.Errorf("%d state folders are left", len(left))
	}
}

func TestAKilledHolderIsALostAgent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	agent := rig.JSON[wire.Agent](r, "run", "--detach", "--", "sh", "-c", `trap "" HUP; echo ready; sleep 4321`)
	r.UntilScreen(agent.Name, "ready")
	r.Kill(*agent.HolderPID)
	item := r.UntilAttention("lost")
	if r.Agent("shop").State != "lost" || r.Alive(*agent.PID) {
		t.Error("want a lost agent with no process left")
	}
	id, _ := json.Marshal(item.ID)
	r.Run("attention", "ack", string(id))
	r.Refuses(1, "no attention item", "attention", "ack", string(id))
}

func TestAnAgentGetsItsCallersEnvironmentAndNoneIsStored(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	env := r.Env
	r.Env = env.With("FROM_STARTER=starter-value")
	r.Run("up")
	r.Env = env.With("FROM_CALLER=caller-value")
	r.Run("run", "--detach", "--", "sh", "-c", `echo "[$FROM_STARTER${#FROM_CALLER}]"; cat`)
	r.UntilScreen("shop", "[12]")
	r.Must(filepath.WalkDir(string(r.State), func(path string, entry os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); entry.Type().IsRegular() && strings.Contains(string(content), "caller-value") {
			t.Errorf("%s holds the environment", path)
		}
		return err
	}))
}

func TestTheUsersOwnHooksAndStatusLineKeepRunning(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, ".claude", "settings.json"), `{"statusLine": {"type": "command", "command": "echo my own line"}}`)
	r.Start("claude", "shop", "--settings", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch stopped"}]}]}}`)
	r.Converse("shop", "claude", task)
	r.UntilScreen("shop", "my own line")
	r.Until("their hook has run", func() bool {
		_, err := os.Stat(filepath.Join(r.Repo, "stopped"))
		return err == nil
	})
	r.Contains("the version", r.Run("claude", "--version"), "(Claude Code)")
}

func TestHooksNeverFail(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.With("BELAY_HOLDER=" + filepath.Join(r.Home, "no-holder"))
	r.Write(r.State.Settings(), "broken")
	for _, command := range []string{"hook", "statusline"} {
		cmd := r.Command(command, "--unknown")
		cmd.Stdin = strings.NewReader("not JSON")
		if result := r.Finish(cmd); result != (rig.Result{}) {
			t.Errorf("%s: %+v", command, result)
		}
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	capture, err := filepath.Abs("../fixtures/screens/codex/draft.ansi")
	r.Must(err)
	r.Contains("the verdict", r.Run("explain", "screen", "--client", "codex", "--size", "120x40", "--json", capture), `"clear": false`, `"reason": "draft"`)
	r.Env = r.Env.With("TZ=Asia/Tokyo")
	cmd := r.Command("explain", "wall", "--client", "claude", "--now", "2026-03-01T09:00:00Z", "--json")
	cmd.Stdin = strings.NewReader("\uFEFFYou've hit your limit · resets 7pm\r\n")
	r.Contains("the verdict", r.Finish(cmd).Stdout, `"wall": true`, `"class": "wall"`, `"resets_at": "2026-03-01T10:00:00Z"`)
}

func TestTheDemoPlaysAHandoffAndLeavesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	temp := t.TempDir()
	r.Env = r.Env.With("TMPDIR=" + temp)
	person := r.Terminal("demo")
	person.Until("Codex took over from Claude Code")
	person.Type("\x03")
	code := person.Wait()
	if left, _ := filepath.Glob(filepath.Join(temp, "belay-demo-*")); code != 0 || len(left) > 0 || len(r.Mock.Requests("claude")) > 0 || r.State.Used() {
		t.Errorf("exit code %d, left %v; the demo must keep to its own world:\n%s", code, left, person.Text())
	}
}

func TestAHookReportsBeforeTheRestOfTheProgramStarts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--", "sh", "-c", `echo {} | GODEBUG=inittrace=1 belay hook 2> inits; echo "exit $?"; cat`)
	r.UntilScreen("shop", "exit 0")
	if inits, _ := os.ReadFile(filepath.Join(r.Repo, "inits")); !strings.Contains(string(inits), "init os ") || strings.Contains(string(inits), "huma") {
		t.Errorf("it initialised:\n%s", inits)
	}
}
