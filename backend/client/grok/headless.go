package grok

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
	"belay/backend/foreign"
)

func modes() job.Modes {
	return job.Modes{
		{Name: "acceptEdits", Level: client.LevelEdit},
		{Name: "default", Level: client.LevelAsk},
		{Name: "auto", Level: client.LevelAuto},
		{Name: "dontAsk", Level: client.LevelAsk},
		{Name: "plan", Level: client.LevelReadOnly},
	}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err != nil {
		return client.Job{}, err
	}
	line := parse(request.Args).Flags().Without(conversationFlags()...).Without(strings.Fields(`-p --single --prompt-file
		--prompt-json --verbatim --output-format --permission-mode --cwd`)...)
	// A call that would ask ends the run, while the model hears of a denied one and goes on.
	if (mode.Level == client.LevelAsk || mode.Level == client.LevelEdit) && !line.Has("--allow", "--allowedTools") {
		line = line.With("--deny", "Bash")
	}
	run := client.Job{Level: mode.Level}
	switch mode.Level {
	case client.LevelReadOnly:
		// The mode "plan" itself forbids nothing.
		line = line.Without("--tools").With(strings.Fields(`--tools read_file,grep,list_dir --deny Edit --deny Write --deny Bash --deny MCPTool`)...)
		run.Env = []string{"GROK_MEMORY=0"}
	case client.LevelEdit:
		// Nor does "acceptEdits" accept any. What is in these folders can run commands.
		line = line.With("--allow", "Edit(./**)")
		for _, path := range []string{"~/**", "./.git", "./.git/**", "./.grok/**", "./.claude/**"} {
			line = line.With("--deny", "Edit("+path+")")
		}
	default:
	}
	if request.Model != "" {
		line = line.Without("-m", "--model").With("--model=" + request.Model)
	}
	if request.MaxTurns > 0 {
		line = line.Without("--max-turns").With("--max-turns", strconv.Itoa(request.MaxTurns))
	}
	if request.Resume.ID != "" {
		line = line.With("--resume=" + request.Resume.ID)
	}
	prompt := filepath.Join(request.Scratch, "grok-prompt.md")
	run.Args = line.With("--prompt-file", prompt, "--verbatim", "--output-format", "streaming-messages-json", "--permission-mode", mode.Name).Words()
	return run, files.Replace(prompt, []byte(argv.AsText(request.Prompt)))
}

// ReadOutput implements client.Headless.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) (turns []client.Turn) {
	event := job.Event(line)
	if event.Get("parent_tool_use_id").Str != "" { // A subagent's.
		return nil
	}
	shelf.Set(&result.Conversation.ID, event.Get("session_id").Str)
	switch event.Get("type").Str {
	case "system":
		if model := event.Get("model").Str; model != "unknown" {
			shelf.Set(&result.Model, model)
		}
	case "assistant":
		for _, block := range event.Get("message.content").Array() {
			result.AddToMemo(block.Get("text").Str)
			if block.Get("type").Str == "tool_use" {
				turns = append(turns, shelf.Say("tool", toolLine(block.Get("name").Str, block.Get("input")))...)
			}
		}
		return append(job.Flush(result), turns...)
	case "result":
		result.Cost = foreign.Amount(event.Get("total_cost_usd").Num)
		switch kind := event.Get("subtype").Str; kind {
		case "success":
			result.Finished = true
		case "error_max_turns":
			result.Budget = true
		default:
			job.Fail(result, c.ClassifyError(unwrap(cmp.Or(event.Get("errors.0").Str, kind)), now.In(zone)))
		}
	}
	return nil
}

// unwrap takes the service's words out of `Internal error: {"message": …}` or `Internal error: "…"`.
func unwrap(text string) string {
	if _, detail, _ := strings.Cut(text, ": "); foreign.Valid(detail) {
		return cmp.Or(gjson.Get(detail, "message").Str, gjson.Parse(detail).Str, text)
	}
	return text
}

// Conclude implements client.Headless. A run that is not signed in is only "cancelled" in its envelope.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	job.Conclude(c, result, exitCode, stderr, now)
	if id, home := result.Conversation.ID, homeDir(request.Login); shelf.CheckID(id) == nil {
		if found, _ := fs.Glob(os.DirFS(home), "sessions/*/"+id+"/"+transcriptName); found != nil {
			result.Conversation.Transcript = filepath.Join(home, found[0])
		}
	}
}
