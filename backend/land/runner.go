package land

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
	"belay/backend/shell"
)

const (
	tailLines = 40
	tailBytes = 8 << 10
	// More is read than is shown, so that a secret of many lines is seen whole.
	keptBytes = 64 << 10
)

// TestOf is the command that was given or configured. If there is none, it says whether DetectTest may be used.
func TestOf(source config.Source, settings config.Settings, repo, given string) (command string, detect bool, err error) {
	if given = strings.TrimSpace(given); given == "" && slices.Contains(settings.Ignored, config.LandTest.Name) {
		return "", false, fault.New(fault.Refused, "%s sets land.test, and is not trusted; run `belay trust` there, or give --test", repo)
	}
	command = cmp.Or(given, strings.TrimSpace(config.LandTest.In(settings)))
	return command, command == "" && source.Trusts(repo), nil
}

// TimeLimit is how long a test may run.
func TimeLimit(settings config.Settings) time.Duration {
	return time.Duration(max(config.LandTimeout.In(settings), 1)) * time.Second
}

// DetectTest is the usual test command of the project in a folder, or "".
func DetectTest(dir string) string {
	read := func(name string) string {
		text, _ := files.ReadText(filepath.Join(dir, name)) // A file that is not there says nothing.
		return string(text)
	}
	switch script := gjson.Get(read("package.json"), "scripts.test").String(); {
	case script != "" && !strings.Contains(script, "no test specified"): // `npm init` writes one that only fails.
		return "npm test"
	case exists(dir, "go.mod"):
		return "go test ./..."
	case exists(dir, "Cargo.toml"):
		return "cargo test"
	case exists(dir, "pytest.ini") || exists(dir, "conftest.py") || exists(dir, "tests", "conftest.py"),
		strings.Contains(read("pyproject.toml")+read("setup.cfg")+read("tox.ini"), "pytest"), hasPythonTests(dir), hasPythonTests(dir, "tests"):
		return "pytest"
	}
	return ""
}

func hasPythonTests(dir ...string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir...))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), "test_") && strings.HasSuffix(entry.Name(), ".py")
	})
}

// Test is one run of a test command.
type Test struct {
	Command, Dir string
	Env          environ.Env
	Limit        time.Duration
	// Job is this run's alone. Store it first, and End it after a crash.
	Job proc.Job
}

// Verdict is how a test ended. Its Tail is scrubbed of secrets.
type Verdict struct {
	Passed, TimedOut bool
	ExitCode         int
	Tail             string
}

// Run returns once every process of the test is gone. An error means that there is no verdict.
func (t Test) Run(ctx context.Context) (Verdict, error) {
	limited, cancel := context.WithTimeout(ctx, t.Limit)
	defer cancel()
	output := shell.Tail{Limit: keptBytes}
	cmd := shell.Command(limited, t.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.Dir, &output, &output, 500*time.Millisecond
	// A test is no agent, and must not reach another checkout through the caller's variables.
	cmd.Env = t.Env.Without(environ.AgentVar, environ.TokenFileVar, environ.HolderVar, environ.LegVar, environ.OffersVar, environ.RulesVar,
		environ.EventsFileVar, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE").With("PWD=" + t.Dir)
	if err := t.Job.Run(cmd); cmd.ProcessState == nil || ctx.Err() != nil {
		return Verdict{}, errors.Join(err, ctx.Err())
	}
	late := limited.Err() != nil // A test that is told to stop may well exit with 0.
	return Verdict{Passed: cmd.ProcessState.Success() && !late, TimedOut: late, ExitCode: cmd.ProcessState.ExitCode(), Tail: lastLines(output.String(), t.Env)}, nil
}

func lastLines(output string, env environ.Env) string {
	lines := strings.Split(strings.TrimRight(secret.Scrub(plain.Text(output), env), "\n"), "\n")
	text := strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
	return strings.ToValidUTF8(text[max(len(text)-tailBytes, 0):], "")
}
