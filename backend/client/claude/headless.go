package claude

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/shelf"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
)

func modes() job.Modes {
	return job.Modes{
		{Name: "acceptEdits", Level: client.LevelEdit},
		{Name: "auto", Level: client.LevelAuto},
		{Name: "plan", Level: client.LevelReadOnly},
		{Name: "manual", Level: client.LevelAsk},
		{Name: "dontAsk", Level: client.LevelAsk},
	}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless. With --print there is no trust dialog, and what would ask is denied.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err != nil {
		return client.Job{}, err
	}
	line := parse(request.Args).Flags().Without(conversationFlags()...).Without(strings.Fields(`-p --print --permission-mode
		--input-format --output-format --no-session-persistence --bg --background`)...)
	settings, err := jobSettings(request, line, mode.Level)
	if err != nil {
		return client.Job{}, err
	}
	args := []string{"--print", "--verbose", "--output-format", "stream-json", "--settings", settings}
	if mode.Level == client.LevelReadOnly {
		// The mode "plan" alone still runs what the owner's rules allow, and tells the model to answer with a plan.
		line = line.Without("--tools", "--mcp-config", "--chrome")
		args = append(args, "--tools=Read,Grep,Glob", "--strict-mcp-config", "--no-chrome")
		if request.Mode == "" {
			mode.Name = "dontAsk"
		}
	}
	args = append(args, "--permission-mode", mode.Name)
	for _, option := range [][2]string{
		{"--model", request.Model},
		{"--resume", request.Resume.ID},
		{"--max-turns", strconv.Itoa(request.MaxTurns)},
		{"--max-budget-usd", strconv.FormatFloat(request.MaxCost, 'f', -1, 64)},
	} {
		if flag, value := option[0], option[1]; value != "" && value != "0" {
			args, line = append(args, flag+"="+value), line.Without(flag)
		}
	}
	// Claude Code puts an operand before its standard input, which is then no command.
	if argv.AsText(request.Prompt) != request.Prompt {
		line.Literal = []string{"Task:"}
	}
	return client.Job{
		Args: append(args, line.Without("--settings").Words()...), PromptOnStdin: true, Level: mode.Level,
		// No ceiling ends the wait for a background shell, and a ceiling of 0 is none. The watchdog sits out a limit.
		Env: []string{"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=1", "CLAUDE_CODE_RETRY_WATCHDOG=0"},
	}, nil
}

// jobSettings adds to the owner's --settings, since Claude Code reads only one.
func jobSettings(request client.JobRequest, line argv.Line, level client.Level) (string, error) {
	settings, err := flagSettings(request.Login.Dir, line)
	if err != nil {
		return "", err
	}
	changes := map[string]bool{"autoContinueAtUsageLimit": false}
	if level == client.LevelReadOnly {
		changes["disableAllHooks"], changes["autoMemoryEnabled"] = true, false
	}
	for key, value := range changes {
		if settings, err = sjson.SetBytes(settings, key, value); err != nil {
			return "", fault.New(fault.Usage, "add to --settings: %w", err)
		}
	}
	path := filepath.Join(request.Scratch, "claude-settings.json")
	return path, files.Replace(path, settings)
}

// ReadOutput implements client.Headless.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) []client.Turn {
	event := job.Event(line)
	if event.Get("parent_tool_use_id").Str != "" { // A subagent's.
		return nil
	}
	shelf.Set(&result.Conversation.ID, event.Get("session_id").Str)
	switch event.Get("type").Str {
	case "system":
		if event.Get("subtype").Str == "init" {
			shelf.Set(&result.Model, event.Get("model").Str)
		}
	case "rate_limit_event":
		if windows := streamedWindows(event.Get("rate_limit_info")); windows != nil {
			result.Windows = windows
		}
	case "assistant":
		if event.Get("is_api_error_message").Bool() || event.Get("error").Str != "" {
			job.Fail(result, c.failure(asRecord(event), now.In(zone)))
		} else if message := event.Get("message"); message.Get("model").Str != synthetic {
			return readReply(result, message)
		}
	case "result":
		c.readEnvelope(result, event, now.In(zone))
	}
	return nil
}

func readReply(result *client.Result, message gjson.Result) []client.Turn {
	text := textOf(message.Get("content"))
	result.Finished, result.Failure = false, nil
	shelf.Set(&result.Model, message.Get("model").Str)
	shelf.Set(&result.Message, text)
	turns := shelf.Say("assistant", text)
	for _, call := range message.Get(`content.#(type=="tool_use")#`).Array() {
		turns = append(turns, shelf.Say("tool", toolLine(call.Get("name").Str, call.Get("input")))...)
	}
	return turns
}

func (c Client) readEnvelope(result *client.Result, envelope gjson.Result, now time.Time) {
	// The total of a resumed conversation includes its earlier legs.
	if own := envelope.Get("model_usage_since_last_result"); own.IsObject() {
		for _, model := range own.Map() {
			result.Cost += foreign.Amount(model.Get("costUSD").Num)
		}
	} else {
		result.Cost = foreign.Amount(envelope.Get("total_cost_usd").Num)
	}
	usage := envelope.Get("usage")
	result.InputTokens += usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()
	result.OutputTokens += usage.Get("output_tokens").Int()
	if answer := envelope.Get("structured_output"); answer.IsObject() {
		result.Answer = answer.Raw
	}
	switch kind := envelope.Get("subtype").Str; {
	case kind == "error_max_turns", kind == "error_max_budget_usd":
		result.Finished, result.Budget, result.Failure = false, true, nil
	case kind == "success" && !envelope.Get("is_error").Bool():
		result.Finished, result.Failure = true, nil
		shelf.Set(&result.Message, envelope.Get("result").Str)
	case result.Failure == nil:
		job.Fail(result, c.ClassifyError(cmp.Or(envelope.Get("result").Str, envelope.Get("errors.0").Str, kind), now))
	}
}

// asRecord gives the fields of a streamed error the names that they have in a transcript.
func asRecord(event gjson.Result) gjson.Result {
	return event.Get(`{message,error,"apiError":api_error,"quotaLimits":api_error_params.rate_limit_info}`)
}

func streamedWindows(info gjson.Result) (windows []client.Window) {
	for _, each := range [][3]string{
		{"five_hour", "5h"}, {"seven_day", "7d"}, {"seven_day_opus", "7d", "opus"}, {"seven_day_sonnet", "7d", "sonnet"},
	} {
		if limit := info.Get("unifiedWindows." + each[0]); limit.Get("utilization").Type == gjson.Number {
			windows = append(windows, client.Window{
				Name: each[1], Model: each[2], UsedPercent: foreign.Amount(100 * limit.Get("utilization").Num), ResetsAt: instant(limit.Get("resetsAt")),
			})
		}
	}
	return windows
}

// Conclude implements client.Headless.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	job.Conclude(c, result, exitCode, stderr, now)
	id, home := result.Conversation.ID, configDir(request.Login)
	if shelf.CheckID(id) != nil {
		return
	}
	found, _ := fs.Glob(os.DirFS(home), "projects/*/"+id+".jsonl") // The pattern is sound.
	var newest time.Time
	for _, path := range found {
		if info, err := os.Stat(filepath.Join(home, path)); err == nil && info.ModTime().After(newest) {
			newest, result.Conversation.Transcript = info.ModTime(), filepath.Join(home, path)
		}
	}
}
