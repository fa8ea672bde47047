//go:build linux

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/cli/doctor"
	"belay/fixtures/fakedesktop"
	"belay/fixtures/rig"
)

func TestDoctorFindsFaultsAndChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, name := range []string{"CLAUDE", "CODEX", "GEMINI", "PI", "GROK"} { // The real ones take seconds to start.
		r.Env = r.Env.With("BELAY_" + name + "_BIN=" + r.Script("client", "echo 0.0.1"))
	}
	expect := func(code int, check string, status doctor.Status, saying string) {
		t.Helper()
		result := r.Try("doctor", "--json")
		var findings []doctor.Finding
		r.Must(json.Unmarshal([]byte(result.Stdout), &findings))
		for _, f := range findings {
			if f.Check == check && f.Status == status && strings.Contains(f.Detail, saying) && result.Code == code {
				return
			}
		}
		t.Errorf("exit code %d, want %d with %s %s %q:\n%s", result.Code, code, check, status, saying, result.Stdout)
	}
	if expect(0, "claude", doctor.Warning, "older"); isThere(string(r.State)) {
		t.Error("doctor made the state folder")
	}
	r.Run("up")
	expect(0, "daemon", doctor.OK, "127.0.0.1")
	r.Run("down")
	r.Write(r.State.Database()+".format-3.backup", strings.Repeat("x", 2048))
	before := contentsOf(r, string(r.State))
	expect(0, "backups", doctor.Note, "2.0 KiB")
	if !maps.Equal(before, contentsOf(r, string(r.State))) {
		t.Error("doctor changed the state folder")
	}
	r.Write(r.State.Settings(), "port = [")
	r.Write(r.State.Database(), strings.Repeat("not a database", 100))
	r.Must(os.Chmod(string(r.State), 0o755))
	expect(1, "settings", doctor.Fault, "config.toml:1")
	expect(1, "database", doctor.Fault, "damaged")
	expect(1, "state", doctor.Fault, "755")
	r.Must(os.Remove(r.State.Database()))
}

func TestTheMachineIsAwakeOnlyWhileAnAgentWorks(t *testing.T) {
	t.Parallel()
	r, desktop := rig.New(t), fakedesktop.Start(t)
	inhibits := desktop.Logind()
	r.Env = r.Env.With("DBUS_SYSTEM_BUS_ADDRESS=" + desktop.Env.Get("DBUS_SYSTEM_BUS_ADDRESS"))
	daemon := *rig.JSON[wire.Status](r, "up").PID
	r.Run("run", "--detach", "--name", "busy", "--", "sh", "-c", "while echo $((n+=1)); do sleep 0.2; done")
	if r.UntilState("busy", "working"); inhibits(daemon) {
		t.Error("the machine is kept awake unasked")
	}
	for _, step := range []struct {
		command string
		awake   bool
	}{
		{"config set keep_awake true", true}, {"config set keep_awake false", false}, {"config set keep_awake true", true}, {"end busy", false},
	} {
		r.Run(strings.Fields(step.command)...)
		r.Until("`"+step.command+"` has taken effect", func() bool { return inhibits(daemon) == step.awake })
	}
}

func TestCompletionsNeedNoDaemon(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	if r.Contains("the clients", r.Run("__complete", "login", "add", "co"), "codex\n:4"); isThere(string(r.State)) {
		t.Error("completing made the state folder")
	}
	r.Run("run", "--detach", "--name", "sleeper", "--", "sleep", "600")
	r.Run("card", "add", "--task", "Mend the cart", "--chain", "claude")
	r.Run("down")
	for line, want := range map[string]string{
		"attach s": "sleeper", "rm other s": "sleeper", "inbox --agent ": "sleeper", "card show ": "1\tMend the cart",
		"handoff sleeper --to cl": "claude", "order sleeper claude,cod": "claude,codex", "config set keep": "keep_awake",
		"config set keep_awake t": "true", "harness policy st": "strict",
	} {
		if got := r.Run(append([]string{"__complete"}, strings.Split(line, " ")...)...); !strings.HasPrefix(got, want) {
			t.Errorf("%q is completed with %q, want %q", line, got, want)
		}
	}
	if rig.JSON[wire.Status](r, "status").PID != nil {
		t.Error("completing started the daemon")
	}
	r.Refuses(2, "powershell", "completion", "csh")
}

func TestUninstallTakesBackOnlyWhatBelayAdded(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.Without("XDG_CONFIG_HOME")
	programs, outside := filepath.Join(r.Home, "pré fix", "lib", "belay"), filepath.Join(r.Repo, "notes.txt")
	belay := filepath.Join(programs, "belay")
	r.Write(outside, "mine")
	r.Write(filepath.Join(programs, "installed.txt"), "\ufeff"+belay+"\r\n\r\n"+outside+"\r\n")
	r.Must(os.Link(filepath.Join(rig.Bin, "belay"), belay))

	r.Refuses(2, "not a setting of a repository", "config", "set", "--repo", "start_at_login", "true")
	r.Run("config", "set", "start_at_login", "true")
	entries, _ := filepath.Glob(filepath.Join(r.Home, ".config", "autostart", "*.desktop"))
	if len(entries) != 1 {
		t.Fatalf("the entries are %q", entries)
	}
	_, line, _ := strings.Cut(contentsOf(r, entries[0])[entries[0]], "\nExec=")
	line, _, _ = strings.Cut(line, "\n")
	atLogin := exec.Command("sh", "-c", line)
	atLogin.Env = r.Env.With("BELAY_HOME=" + filepath.Join(r.Home, "other"))
	if result := r.Finish(atLogin); rig.JSON[wire.Status](r, "status").PID == nil {
		t.Fatalf("%s starts no daemon: %s", line, result.Stderr)
	}

	ported := filepath.Join(r.Home, ".codex", "AGENTS.md")
	r.Write(filepath.Join(r.Home, ".claude", "CLAUDE.md"), "Lint first.\n")
	r.Run("harness", "enable", "--yes")
	r.Refuses(3, "--yes", "uninstall")
	r.Run("run", "--detach", "--name", "sleeper", "--", "sleep", "600")
	holder := *r.Agent("sleeper").HolderPID
	r.Refuses(3, "sleeper", "uninstall", "--yes")
	if !isThere(ported) || !isThere(entries[0]) {
		t.Fatal("a refused uninstall removed something")
	}
	r.Contains("the plan", r.Run("uninstall", "--yes", "--end-agents"), "End sleeper", "codex", "Keep the data", "delete them yourself")
	r.Until("the agent has ended", func() bool { return !r.Alive(holder) })
	if isThere(ported) || isThere(entries[0]) || !r.State.Used() || rig.JSON[wire.Status](r, "status").PID != nil {
		t.Error("the harness, the entry or the daemon stayed, or the data did not")
	}

	for _, folder := range []string{r.Home, r.Repo, programs} {
		elsewhere := r.Command("uninstall", "--yes", "--purge")
		elsewhere.Env = r.Env.With("BELAY_HOME=" + folder)
		if result := r.Finish(elsewhere); result.Code != 3 {
			t.Errorf("a purge of %s: %+v", folder, result)
		}
	}
	kept := []string{r.State.File("landing", "tree", ".git"), r.State.File("mine.txt"), r.State.File("rescued", "a", ".env")}
	for _, path := range append(kept, r.State.File("logins", "claude", "work", "settings.json")) {
		r.Write(path, "text")
	}
	r.Must(os.Symlink(filepath.Join(r.Home, ".claude"), r.State.File("logins", "claude", "work", "shared")))
	purge := r.Command("uninstall", "--yes", "--purge")
	purge.Path = belay
	r.Contains("the plan", r.Finish(purge).Stdout, "logins/claude/work", "Belay is uninstalled")
	for _, path := range append(kept, outside, filepath.Join(r.Home, ".claude", "CLAUDE.md")) {
		if !isThere(path) {
			t.Errorf("%s was deleted", path)
		}
	}
	if left, _ := os.ReadDir(string(r.State)); len(left) != len(kept) || isThere(programs) {
		t.Errorf("the programs stayed, or more than was to be kept: %v", left)
	}
}
