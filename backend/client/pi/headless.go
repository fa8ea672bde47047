package pi

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// modes are Belay's own, as Pi has none. None has the shell, which Pi would run with no check and no sandbox.
func modes() job.Modes {
	return job.Modes{{Name: "edit", Level: client.LevelEdit}, {Name: "read-only", Level: client.LevelReadOnly}}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless. The extension keeps edits inside the folder.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err != nil {
		return client.Job{}, err
	}
	line := parse(request.Args).Flags().Without(conversationFlags()...).Without("-p", "--print", "--mode", "--session-dir")
	mode.Level = levelOf(mode.Level, line)
	tools := strings.Split(readingTools, ",")
	if mode.Level == client.LevelEdit {
		tools = append(tools, "edit", "write")
	}
	if own, listed := line.Last("-t", "--tools"); listed || line.Has("-nt", "--no-tools") {
		kept := strings.Fields(strings.ReplaceAll(own, ",", " "))
		tools = slices.DeleteFunc(tools, func(tool string) bool { return !slices.Contains(kept, tool) })
	}
	path := filepath.Join(request.Scratch, "belay.js")
	args := []string{"--print", "--mode", "json", "--extension", path, "--tools", strings.Join(tools, ",")}
	if request.Model != "" {
		args, line = append(args, "--model", request.Model), line.Without("--model")
	}
	if request.Resume.Transcript != "" {
		args = append(args, "--session", request.Resume.Transcript)
	}
	return client.Job{
		Args: append(args, line.Without("-t", "--tools").Words()...), PromptOnStdin: true, Input: asText(request.Prompt), Level: mode.Level,
	}, fillExtension(path, mode.Level, map[string]any{"headless": true})
}

// ReadOutput implements client.Headless. Pi retries after an error and exits 0 in any case, so its last reply decides.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) []client.Turn {
	event := job.Event(line)
	kind, message := event.Get("type").Str, event.Get("message")
	if kind == "session" {
		shelf.Set(&result.Conversation.ID, event.Get("id").Str)
	}
	if kind != "message_end" || message.Get("role").Str != "assistant" {
		return nil
	}
	shelf.Set(&result.Model, message.Get("model").Str)
	result.Cost += foreign.Amount(message.Get("usage.cost.total").Num)
	reason := message.Get("stopReason").Str
	if !answered(message) {
		job.Fail(result, c.ClassifyError(cmp.Or(message.Get("errorMessage").Str, reason), now.In(zone)))
		return nil
	}
	result.Finished, result.Failure = reason != "toolUse", nil
	text := textOf(message.Get("content"))
	shelf.Set(&result.Message, text)
	turns := shelf.Say("assistant", text)
	for _, call := range message.Get(`content.#(type=="toolCall")#`).Array() {
		turns = append(turns, shelf.Say("tool", toolLine(call.Get("name").Str, call.Get("arguments")))...)
	}
	return turns
}

// Conclude implements client.Headless.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	job.Conclude(c, result, exitCode, stderr, now)
	result.Conversation.Transcript = request.Resume.Transcript
	if request.Resume.Transcript != "" || shelf.CheckID(result.Conversation.ID) != nil {
		return
	}
	login := request.Login
	for _, home := range []string{c.Home(login), pathFor(login, readSettings(login).get("sessionDir").Str)} {
		for _, folder := range []string{"sessions/*/", ""} {
			if found, _ := fs.Glob(os.DirFS(home), folder+"*_"+result.Conversation.ID+".jsonl"); found != nil {
				result.Conversation.Transcript = filepath.Join(home, found[0])
				return
			}
		}
	}
}
