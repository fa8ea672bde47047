package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/environ"
	"belay/backend/files"
)

func parse(args []string) argv.Line {
	return argv.Grammar{
		One: strings.Fields(`--advisor --agent --agents --append-subagent-system-prompt --append-subagent-system-prompt-file
			--append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort --environment
			--fallback-model --fast-mode --input-format --json-schema --managed-settings --max-budget-usd
			--max-thinking-tokens --max-turns --model -n --name --output-format --permission-mode --permission-prompt-tool
			--permission-prompts --plan-mode-instructions --plugin-dir --plugin-url --prefill
			--remote-control-session-name-prefix --session-id --setting-sources --settings --system-prompt
			--system-prompt-file --system-prompt-snapshot --teammate-mode --thinking --thinking-display`),
		Optional: strings.Fields(`--cloud -d --debug --from-pr --prompt-suggestions --rc --remote --remote-control
			-r --resume --teleport -w --worktree`),
		Many: strings.Fields(`--add-dir --allowedTools --allowed-tools --betas --channels --disallowedTools
			--dangerously-load-development-channels --disallowed-tools --file --mcp-config --tools`),
	}.Parse(args)
}

// Interactive implements client.Terminal.
func (Client) Interactive(args []string) bool {
	line := parse(args)
	if line.Has(strings.Fields(`-p --print -cp -pc -h --help -v -V --version --bg --background --desktop --init-only`)...) {
		return false
	}
	subcommands := strings.Fields(`agents attach auth auto-mode daemon doctor gateway import install kill logs mcp plugin
		plugins purge rc remote-control respawn rm setup-token stop ultrareview update upgrade`)
	operands := line.Operands()
	return len(operands) == 0 || !slices.Contains(subcommands, operands[0])
}

// Launch implements client.Terminal.
func (Client) Launch(request client.LaunchRequest) (client.Launch, error) {
	line := parse(request.Args)
	request.Tools = request.Tools && takesTools()
	settings, userStatusLine, err := launchSettings(request, line)
	if err != nil {
		return client.Launch{}, err
	}
	path := filepath.Join(request.Scratch, "claude-settings.json")
	if err := files.ReplaceUnsynced(path, settings); err != nil {
		return client.Launch{}, err
	}
	// The variable is set even when empty, or an agent started by another would inherit the other's.
	launch := client.Launch{Args: []string{"--settings", path}, Env: []string{environ.StatusLineVar + "=" + userStatusLine}}
	if request.Tools {
		tools, err := writeTools(request)
		if err != nil {
			return client.Launch{}, err
		}
		launch.Args = append([]string{"--mcp-config", tools}, launch.Args...) // It takes every word up to the next flag.
	}
	switch mode, given := line.Last("--permission-mode"); {
	case line.Has("--dangerously-skip-permissions"):
		launch.Level = client.LevelAuto
	case given:
		launch.Level = levelOf(mode)
	case request.Level != "":
		mode = modeOf(request.Level)
		launch.Args, launch.Level = append(launch.Args, "--permission-mode", mode), levelOf(mode)
	}
	if request.Model != "" && !line.Has("--model") {
		launch.Args = append(launch.Args, "--model="+request.Model)
	}
	if request.Resume.ID != "" {
		launch.Args, line = append(launch.Args, "--resume="+request.Resume.ID), line.Without(conversationFlags()...)
	}
	if strings.TrimSpace(request.Prompt) != "" {
		line = line.WithPrompt(0, request.Prompt)
	}
	launch.Args = append(launch.Args, line.Without("--settings").Words()...)
	return launch, nil
}

func levelOf(mode string) client.Level {
	switch mode {
	case "plan":
		return client.LevelReadOnly
	case "acceptEdits":
		return client.LevelEdit
	case "auto", "bypassPermissions":
		return client.LevelAuto
	}
	return client.LevelAsk
}

func modeOf(level client.Level) string {
	switch level {
	case client.LevelReadOnly:
		return "plan"
	case client.LevelEdit:
		return "acceptEdits"
	case client.LevelAuto:
		return "auto"
	default:
		return "default" // Every version takes this name for "manual".
	}
}
