package agy

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/digest"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/shelf"
	"belay/backend/files"
)

// longestPrompt fits on a command line of any system.
const longestPrompt = 24 << 10

// modes has none that is read-only, since nothing shows that "plan" cannot write.
func modes() job.Modes {
	return job.Modes{{Name: "accept-edits", Level: client.LevelEdit}, {Name: "plan", Level: client.LevelAsk}}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless. It is unverified. Without --add-dir agy works in a folder of its own, and without
// --print-timeout it stops after five minutes.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err == nil { // Its settings may switch the checks off.
		_, err = atLevel(client.LaunchRequest{Login: request.Login, Level: mode.Level}, argv.Line{})
	}
	if err != nil {
		return client.Job{}, err
	}
	line := parse(request.Args).Flags().Without(conversationFlags()...).Without(strings.Fields(`-i --prompt-interactive -p --print
		--prompt --mode --input-format --output-format --log-file --print-timeout`)...)
	if request.Model != "" {
		line = line.Without("--model").With("--model", request.Model)
	}
	if request.Resume.ID != "" {
		line = line.With("--conversation", request.Resume.ID)
	}
	prompt := request.Prompt
	if len(prompt) > longestPrompt {
		path := filepath.Join(request.Scratch, "task", "prompt.md")
		err = files.Replace(path, []byte(prompt))
		line, prompt = line.With("--add-dir", filepath.Dir(path)), "Read all of "+path+", and do what it says."
	}
	return client.Job{Level: mode.Level, Args: line.With(
		"--output-format", "stream-json", "--mode", mode.Name, "--add-dir", request.Login.Dir, "--print-timeout", "24h",
		"--log-file", logOf(request), "-p", "Work in "+request.Login.Dir+".\n\n"+prompt,
	).Words()}, err
}

func logOf(request client.JobRequest) string { return filepath.Join(request.Scratch, "agy.log") }

// ReadOutput implements client.Headless.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) []client.Turn {
	event := job.Event(line)
	shelf.Set(&result.Conversation.ID, cmp.Or(event.Get("conversation_id").Str, event.Get("result.conversation_id").Str))
	switch step := event.Get("step_update"); event.Get("event").Str {
	case "init":
		shelf.Set(&result.Model, event.Get("init.model").Str)
	case "step_update":
		if step.Get("step_type").Str == "agent_response" {
			result.AddToMemo(step.Get("text_delta").Str)
		}
		if state := step.Get("state").Str; state == "ACTIVE" {
			return nil
		}
		return append(job.Flush(result), shelf.Say("tool", digest.ToolLine(step.Get("tool_name").Str, step.Get("tool_info.parameters"), "CommandLine"))...)
	case "result":
		turns, envelope := job.Flush(result), event.Get("result")
		if result.Finished = envelope.Get("status").Str == "SUCCESS"; result.Finished {
			shelf.Set(&result.Message, envelope.Get("response").Str)
		} else {
			job.Fail(result, c.ClassifyError(cmp.Or(envelope.Get("error").String(), envelope.Get("status").Str), now.In(zone)))
		}
		return turns
	}
	return nil
}

// Conclude implements client.Headless. At a wall agy may answer nothing, and name the cause only in its log.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	job.Flush(result)
	unexplained := result.Failure == nil || result.Failure.Class == client.ClassOther
	silent := !result.Finished || result.Message == ""
	_, err := files.Lines(logOf(request), 0, func(line []byte) {
		_, facts := c.ReadRecord(line, now.Location())
		for _, fact := range facts {
			switch fact := fact.(type) {
			case client.ConversationSeen:
				shelf.First(&result.Conversation.ID, fact.ID)
			case client.Failed:
				if unexplained && silent {
					job.Fail(result, fact.Failure)
				}
			}
		}
	})
	if err == nil {
		result.Conversation.Transcript = logOf(request)
	}
	job.Conclude(c, result, exitCode, stderr, now)
}
