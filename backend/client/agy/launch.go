package agy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/fault"
	"belay/backend/files"
)

func parse(args []string) argv.Line {
	return argv.Grammar{One: strings.Fields(`--add-dir --agent --conversation --effort -i --input-format --json-schema
		--log-file --mode --model --output-format -p --print --print-timeout --project --prompt --prompt-interactive`)}.Parse(args)
}

// Interactive implements client.Terminal.
func (Client) Interactive(args []string) bool {
	line := parse(args)
	if line.Has(strings.Fields(`-p --print --prompt --input-format -h --help --version`)...) {
		return false
	}
	operands := line.Operands()
	return len(operands) == 0 || !slices.Contains(strings.Fields(`changelog help install models plugin plugins update`), operands[0])
}

// Launch implements client.Terminal. Belay's flags come first, since agy reads none after an operand.
func (Client) Launch(request client.LaunchRequest) (client.Launch, error) {
	line := parse(request.Args)
	launch, err := atLevel(request, line)
	if err != nil {
		return client.Launch{}, err
	}
	log, given := line.Last("--log-file")
	if !given {
		log = filepath.Join(request.Scratch, "agy.log")
		launch.Args = append(launch.Args, "--log-file", log)
	}
	launch.Transcript = request.Login.Abs(log)
	if request.Model != "" && !line.Has("--model") {
		launch.Args = append(launch.Args, "--model", request.Model)
	}
	if request.Resume.ID != "" {
		launch.Args, line = append(launch.Args, "--conversation", request.Resume.ID), line.Without(conversationFlags()...)
	}
	if strings.TrimSpace(request.Prompt) != "" {
		prompts := argv.Line{Literal: line.Values("-i", "--prompt-interactive")}.WithPrompt(0, request.Prompt)
		launch.Args, line = append(launch.Args, "-i", prompts.Literal[0]), line.Without("-i", "--prompt-interactive")
	}
	launch.Args = append(launch.Args, line.Words()...)
	return launch, nil
}

// atLevel reads the user's settings, since no flag asks for the default mode or makes agy ask before a command.
func atLevel(request client.LaunchRequest, line argv.Line) (client.Launch, error) {
	switch mode, given := line.Last("--mode"); {
	case line.Has("--dangerously-skip-permissions"):
		return client.Launch{Level: client.LevelAuto}, nil
	case given:
		return client.Launch{Level: levelOf(mode)}, nil
	case request.Level == "":
		return client.Launch{}, nil
	}
	path := filepath.Join(Client{}.Home(request.Login), "settings.json")
	settings, _ := files.ReadText(path) // agy reports a broken file itself.
	asks := gjson.GetBytes(settings, "toolPermission").Str != "always-proceed"
	switch {
	case !asks && request.Level == client.LevelAuto:
		return client.Launch{Args: []string{"--mode", "accept-edits"}, Level: client.LevelAuto}, nil
	case !asks:
		return client.Launch{}, fault.New(fault.Refused,
			"Antigravity CLI cannot keep to the level %s: change toolPermission in %s", request.Level, path)
	case request.Level == client.LevelEdit || request.Level == client.LevelAuto:
		return client.Launch{Args: []string{"--mode", "accept-edits"}, Level: client.LevelEdit}, nil
	case request.Level != client.LevelReadOnly && levelOf(gjson.GetBytes(settings, "agentMode").Str) == client.LevelAsk:
		return client.Launch{Level: client.LevelAsk}, nil
	}
	return client.Launch{Args: []string{"--mode", "plan"}, Level: client.LevelReadOnly}, nil
}

func levelOf(mode string) client.Level {
	switch mode {
	case "plan":
		return client.LevelReadOnly
	case "accept-edits":
		return client.LevelEdit
	case "auto":
		return client.LevelAuto
	}
	return client.LevelAsk
}
