package codex

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/digest"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
)

func modes() job.Modes {
	return job.Modes{{Name: "workspace-write", Level: client.LevelEdit}, {Name: "read-only", Level: client.LevelReadOnly}}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless. Belay's overrides come last, so that they win.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err != nil {
		return client.Job{}, err
	}
	// `codex exec` refuses the flags of the terminal, and any flag given twice.
	line := parse(request.Args).Flags().Without(conversationFlags()...).Without(strings.Fields(`-s --sandbox -a --ask-for-approval
		-C --cd --no-daemon --no-alt-screen --search --remote --remote-auth-token-env --json --skip-git-repo-check --ephemeral`)...)
	line.Args = slices.DeleteFunc(line.Args, func(arg argv.Arg) bool {
		return overrides(argv.Line{Args: []argv.Arg{arg}})["default_permissions"] != nil
	})
	if request.Model != "" {
		line = line.Without("-m", "--model").With("--model=" + request.Model)
	}
	if mode.Level == client.LevelReadOnly {
		if line, err = sandboxOnly(request.Login, line, layers(request.Login, line)...); err != nil {
			return client.Job{}, err
		}
	}
	line = line.With("--json", "--skip-git-repo-check", "--sandbox", mode.Name, "-c", `approval_policy="never"`,
		"-c", "sandbox_workspace_write.exclude_slash_tmp=true",
		"-c", fmt.Sprintf("sandbox_workspace_write.network_access=%t", request.Network))
	if id := request.Resume.ID; id != "" {
		if err := shelf.CheckID(id); err != nil {
			return client.Job{}, err
		}
		line = line.With("resume", id)
	}
	// The sandbox may write to the temporary folder, so the leg has its own. The second name is zsh's.
	temp := filepath.Join(request.Scratch, "tmp")
	return client.Job{
		Args: slices.Concat([]string{"exec"}, line.Words(), []string{"-"}), PromptOnStdin: true, Level: mode.Level,
		Env: []string{"TMPDIR=" + temp, "TMPPREFIX=" + filepath.Join(temp, "zsh")},
	}, os.MkdirAll(temp, 0o700)
}

// ReadOutput implements client.Headless. An event or item of the type "error" may be a retry or a mere warning.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) []client.Turn {
	event := job.Event(line)
	switch item := event.Get("item"); event.Get("type").Str {
	case "thread.started":
		shelf.Set(&result.Conversation.ID, event.Get("thread_id").Str)
	case "turn.completed":
		result.Finished, result.Failure = true, nil
		result.InputTokens, result.OutputTokens = event.Get("usage.input_tokens").Int(), event.Get("usage.output_tokens").Int()
	case "turn.failed":
		job.Fail(result, c.ClassifyError(event.Get("error.message").Str, now.In(zone)))
	case "item.started":
		if kind := item.Get("type").Str; kind == "command_execution" || strings.HasSuffix(kind, "tool_call") {
			return shelf.Say("tool", digest.ToolLine(kind, item, "command", "tool"))
		}
	case "item.completed":
		switch kind := item.Get("type").Str; kind {
		case "agent_message":
			shelf.Set(&result.Message, item.Get("text").Str)
			return shelf.Say("assistant", item.Get("text").Str)
		case "file_change", "web_search":
			return shelf.Say("tool", digest.ToolLine(kind, item, "changes.0.path", "query"))
		}
	}
	return nil
}

// Conclude implements client.Headless. Only the rollout has the model, the windows and the code of an error.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	if shelf.CheckID(result.Conversation.ID) == nil {
		result.Conversation.Transcript = findRollout(homeDir(request.Login), result.Conversation.ID)
	}
	var failed gjson.Result
	_, _ = files.Lines(result.Conversation.Transcript, 0, func(line []byte) { // Without a rollout, the output stands.
		switch r := parseRecord(line); r.kind {
		case "event_msg/task_started": // What came before may be another login's.
			failed, result.Windows = gjson.Result{}, nil
		case "turn_context":
			shelf.Set(&result.Model, r.payload.Get("model").Str)
		case "event_msg/token_count":
			if windows := windowsOf(r.payload.Get("rate_limits")); windows != nil {
				result.Windows = windows
			}
		case "event_msg/task_complete":
			failed = r.payload.Get("error")
		}
	})
	if told := result.Failure; told != nil && failed.IsObject() {
		failure := c.failure(failed, now)
		if failure.Class == client.ClassWall {
			failure.ResetsAt = cmp.Or(told.ResetsAt, failure.ResetsAt)
			if exact := lastReset(result.Windows); failure.Model == "" && exact.After(now) {
				failure.ResetsAt = exact
			}
		}
		job.Fail(result, failure)
	}
	job.Conclude(c, result, exitCode, stderr, now)
}

// lastReset is when every spent window has room again. The text of a wall gives only the minute.
func lastReset(windows []client.Window) (last time.Time) {
	for _, window := range windows {
		if window.UsedPercent >= 100 && window.ResetsAt.After(last) {
			last = window.ResetsAt
		}
	}
	return last
}
