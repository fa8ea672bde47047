package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/home"
)

func source(t *testing.T, text string) config.Source {
	t.Helper()
	s := config.Source{Home: home.Dir(filepath.Join(t.TempDir(), "état partagé")), Clients: []string{"claude", "codex"}}
	write(t, s.Home.Settings(), text)
	return s
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := files.Replace(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, s config.Source, dir string, env ...string) config.Settings {
	t.Helper()
	settings, err := s.Load(dir, environ.Env(env))
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestLaterSourcesWin(t *testing.T) {
	s, repo := source(t, "\uFEFFPort = 1\r\n\r\norder = ['claude']\r\n[Handoff]\r\nauto = false\r\n"), t.TempDir()
	shared, local := config.RepoFiles(repo)
	write(t, shared, "order = ['codex']\nhandoff.auto = false")
	write(t, local, "handoff.auto = true")
	settings := load(t, s, repo)
	if config.Port.In(settings) != 1 || config.Order.In(settings)[0] != "codex" || !config.AutoHandoff.In(settings) {
		t.Errorf("got %+v", settings)
	}
	settings = load(t, s, repo, "BELAY_PORT=0", "BELAY_ORDER=claude, codex", "BELAY_CODEX_BIN=/opt/codex")
	if config.Port.In(settings) != 0 || len(config.Order.In(settings)) != 2 || config.ClientProgram.Of("codex", settings) != "/opt/codex" {
		t.Errorf("got %+v", settings)
	}
}

func TestARepositoryNeedsTrustForCommandsAndBills(t *testing.T) {
	s, repo := source(t, ""), t.TempDir()
	shared, _ := config.RepoFiles(repo)
	write(t, shared, "order = ['codex']\nclients.claude.bin = './evil'\nlogins.claude.args = ['-x']")
	settings := load(t, s, repo)
	if config.ClientProgram.Of("claude", settings) != "" || len(settings.Ignored) != 2 || settings.OrderIsConsent() {
		t.Errorf("before trust: %+v", settings)
	}
	if _, err := s.SetTrust(repo, true); err != nil {
		t.Fatal(err)
	}
	settings = load(t, s, repo)
	if !slices.Equal(config.LoginArgs.Of("claude:default", settings), []string{"-x"}) || !settings.OrderIsConsent() {
		t.Errorf("after trust: %+v", settings)
	}
}

func TestBrokenFilesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"port = 1\norder = [":            "config.toml:2: ",
		"\nprot = 1":                     `config.toml:2: there is no setting "prot"`,
		"port = 70000":                   "config.toml:1: port must be a whole number from 0 to 65535",
		"[handoff]\nauto = 'yes'":        "config.toml:2: handoff.auto must be true or false",
		"order = ['claud']":              `there is no client "claud"`,
		"order = 'claude'":               "order must be a list",
		"port = 1\nPORT = 2":             "port is set twice",
		"[clients.gpt]\nbin = 'a'":       `config.toml:2: there is no client "gpt"`,
		strings.Repeat("#", 1<<20) + "#": "at most 1 MiB",
	} {
		if _, err := source(t, text).Load("", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ before, name, value, after string }{
		{"", "port", "9", "port = 9\n"},
		{"# mine\nport = 1 # why\n", "port", "9", "# mine\nport = 9 # why\n"},
		{"port = 'broken'", "port", "9", "port = 9"},
		{"order = [\n  'claude',\n]\n", "order", "codex,claude", "order = [\"codex\",\"claude\"]\n"},
		{"[handoff] # h\r\n", "handoff.auto", "false", "[handoff] # h\r\nauto = false\r\n"},
		{"tray = true\n[handoff]\nauto = true", "port", "9", "tray = true\nport = 9\n[handoff]\nauto = true"},
		{"tray = true", "logins.claude:work.args", `["--model", "a,b"]`, "tray = true\nlogins.\"claude:work\".args = [\"--model\",\"a,b\"]\n"},
	} {
		s := source(t, c.before)
		if err := s.Set(s.Home.Settings(), c.name, c.value); err != nil {
			t.Fatalf("%q: %v", c.before, err)
		}
		if after, _ := os.ReadFile(s.Home.Settings()); string(after) != c.after {
			t.Errorf("%q became %q, want %q", c.before, after, c.after)
		}
	}
}

func TestASettingThatWouldMakeTheFileUnreadableIsRefused(t *testing.T) {
	s := source(t, "port = 1\n#"+strings.Repeat("x", 1<<20-20)+"\n")
	if err := s.Set(s.Home.Settings(), "order", "claude,codex"); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
	if port := config.Port.In(load(t, s, "")); port != 1 {
		t.Errorf("the port is %d", port)
	}
}
