package gemini

import (
	"path/filepath"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/job"
	"belay/backend/client/internal/repo"
	"belay/backend/client/internal/shelf"
	"belay/backend/fault"
	"belay/backend/files"
)

const (
	// planPolicy holds in every mode: with nobody to ask, leaving the mode "plan" switches all permission checks off.
	planPolicy = `[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 999
`
	readOnlyPolicy = `[[rule]]
toolName = ["write_file", "replace", "run_shell_command", "web_fetch", "invoke_agent", "activate_skill", "save_memory", "discovered_tool_*"]
decision = "deny"
priority = 999
[[rule]]
toolName = "*"
mcpName = "*"
decision = "deny"
priority = 999
`
	turnLimitExit = 53
)

func modes() job.Modes {
	return job.Modes{
		{Name: "auto_edit", Level: client.LevelEdit},
		{Name: "default", Level: client.LevelAsk},
		{Name: "plan", Level: client.LevelReadOnly},
	}
}

// Modes implements client.Headless.
func (Client) Modes() []string { return modes().Names() }

// Job implements client.Headless. Gemini CLI is headless when its input is no terminal.
func (c Client) Job(request client.JobRequest) (client.Job, error) {
	mode, err := modes().Choose(c, request)
	if err != nil {
		return client.Job{}, err
	}
	line := parse(request.Args).Flags().Without(strings.Fields(promptFlags + " " + modeFlags + " " + conversationFlags +
		" -p --prompt -o --output-format --outputFormat -w --worktree")...)
	if !line.Has("--skip-trust") {
		if line, err = c.withTrust(request.Login, line); err != nil {
			return client.Job{}, err
		}
	}
	policy := planPolicy
	if mode.Level == client.LevelReadOnly {
		// No server has the name "none". The mode "plan" would tell the model to answer with a plan.
		policy += readOnlyPolicy
		line = line.Without("-e", "--extensions", "--allowed-mcp-server-names", "--admin-policy").
			With("--extensions=none", "--allowed-mcp-server-names=none")
		if request.Mode == "" {
			mode.Name = "default"
		}
	}
	if line, err = c.withPolicy(request, line, policy); err != nil {
		return client.Job{}, err
	}
	if request.Model != "" {
		line = line.Without("-m", "--model").With("--model=" + request.Model)
	}
	if request.Resume.ID != "" {
		line = line.With("--resume=" + request.Resume.ID)
	}
	return client.Job{
		Args:          line.With("--output-format=stream-json", "--approval-mode="+mode.Name).Words(),
		PromptOnStdin: true, Input: asText(request.Prompt), Level: mode.Level,
		Env: []string{"TMPDIR=" + request.Scratch}, // At an error it leaves a copy of the conversation there.
	}, nil
}

// withTrust lends a repository's trust to its worktree for one run, since Gemini CLI files trust by folder.
func (c Client) withTrust(login client.Login, line argv.Line) (argv.Line, error) {
	verdict, _, err := judge(login)
	if err != nil || verdict == trustFolder || verdict == trustParent {
		return line, err
	}
	if place, err := repo.Locate(login.Dir); err == nil && verdict == "" && place.Main != "" {
		if trusted, _ := c.Trusts(client.Login{Env: login.Env, Dir: place.Main}); trusted {
			return line.With("--skip-trust"), nil
		}
	}
	return line, fault.New(fault.Refused, "Gemini CLI does not trust %s: run `belay trust` in its repository", login.Dir)
}

// withPolicy puts Belay's rules ahead of the owner's, which the flag would otherwise replace.
func (c Client) withPolicy(request client.JobRequest, line argv.Line, policy string) (argv.Line, error) {
	own := filepath.Join(request.Scratch, "gemini-policy.toml")
	paths, given := []string{own}, line.Values("--policy")
	if given == nil {
		paths = append(paths, c.readSettings(request.Login).policyPaths(request.Login)...)
	}
	for _, path := range paths {
		if strings.Contains(path, ",") { // The flag splits there, and the rules would be lost.
			return line, fault.New(fault.Refused, "Gemini CLI cannot be given the policies in %s: keep them in a path with no comma", path)
		}
	}
	return line.Without("--policy").With("--policy=" + strings.Join(append(paths, given...), ",")), files.Replace(own, []byte(policy))
}

// ReadOutput implements client.Headless.
func (c Client) ReadOutput(result *client.Result, line []byte, now time.Time, zone *time.Location) []client.Turn {
	switch event := job.Event(line); event.Get("type").Str {
	case "init":
		shelf.Set(&result.Conversation.ID, event.Get("session_id").Str)
		shelf.Set(&result.Model, event.Get("model").Str)
	case "message":
		if event.Get("role").Str == "assistant" {
			result.AddToMemo(event.Get("content").Str)
		}
	case "tool_use":
		return append(job.Flush(result), shelf.Say("tool", toolLine(event.Get("tool_name").Str, event.Get("parameters")))...)
	case "result":
		if result.Finished = event.Get("status").Str == "success"; !result.Finished {
			job.Fail(result, c.ClassifyError(event.Get("error.message").Str, now.In(zone)))
		}
		return job.Flush(result)
	}
	return nil
}

// Conclude implements client.Headless.
func (c Client) Conclude(result *client.Result, request client.JobRequest, exitCode int, stderr string, now time.Time) {
	job.Flush(result)
	if exitCode == turnLimitExit {
		result.Budget, result.Failure = true, nil
	}
	job.Conclude(c, result, exitCode, stderr, now)
	result.Conversation.Transcript = locate(request.Login, result.Conversation)
}
