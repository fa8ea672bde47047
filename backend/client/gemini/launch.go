package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/fault"
)

// The spellings of flags.
const (
	promptFlags       = "-i --prompt-interactive --promptInteractive"
	modeFlags         = "--approval-mode --approvalMode"
	conversationFlags = "-r --resume --session-id --session-file"
)

func parse(args []string) argv.Line {
	return argv.Grammar{
		One: strings.Fields(promptFlags + " " + modeFlags + ` --admin-policy --allowed-mcp-server-names --allowed-tools
			--delete-session -e --extensions --fake-responses --include-directories -m --model -o --output-format -p --policy
			--prompt --record-responses --session-file --session-id`),
		Optional: strings.Fields("-r --resume -w --worktree"),
	}.Parse(args)
}

// Interactive implements client.Terminal.
func (Client) Interactive(args []string) bool {
	line := parse(args)
	if line.Has(strings.Fields(`-p --prompt -h --help -v --version --acp --experimental-acp -l --list-extensions
		--list-sessions --delete-session`)...) {
		return false
	}
	operands := line.Values("")
	return len(operands) == 0 || !slices.Contains(strings.Fields("extension extensions gemma hook hooks mcp skill skills"), operands[0])
}

// Launch implements client.Terminal.
func (c Client) Launch(request client.LaunchRequest) (client.Launch, error) {
	line, settings := parse(request.Args), c.readSettings(request.Login)
	var launch client.Launch
	var err error
	if launch.Level, launch.Args, err = approval(request.Level, line, settings); err != nil {
		return client.Launch{}, err
	}
	if takesExtension(request.Login, line, settings) {
		if launch.Env, err = overlay(request); err != nil {
			return client.Launch{}, err
		}
		if line = withExtension(line); request.Tools {
			if line, err = allowTools(request, line, settings); err != nil {
				return client.Launch{}, err
			}
		}
	}
	if request.Model != "" && !line.Has("-m", "--model") {
		launch.Args = append(launch.Args, "--model", request.Model)
	}
	if request.Resume.ID != "" {
		line = line.Without(strings.Fields(conversationFlags)...).With("--resume", request.Resume.ID)
	}
	if strings.TrimSpace(request.Prompt) != "" {
		prompts := line.Values(strings.Fields(promptFlags)...)
		if operands := line.Operands(); len(operands) > 0 {
			prompts = append(prompts, strings.Join(operands, " "))
		}
		// After "=", Gemini CLI would strip a pair of quotes around the prompt.
		line = line.Flags().Without(strings.Fields(promptFlags)...).
			With("--prompt-interactive", strings.Join(append(prompts, asText(request.Prompt)), "\n\n"))
	}
	launch.Args = append(launch.Args, line.Words()...)
	return launch, nil
}

// asText keeps Gemini CLI from taking a prompt for a command or a flag, or a word in it for a file to attach.
func asText(prompt string) string {
	if trimmed := strings.TrimSpace(strings.TrimPrefix(prompt, "\ufeff")); strings.IndexAny(trimmed, "/?!-") == 0 {
		prompt = "Task: " + trimmed
	}
	return strings.ReplaceAll(prompt, "@", `\@`)
}

// approval gives the leg's level, and the arguments that ask for it.
func approval(asked client.Level, line argv.Line, settings settings) (client.Level, []string, error) {
	plans := settings.get("general.plan.enabled").Type != gjson.False
	mode, given := line.Last(strings.Fields(modeFlags)...)
	if yolo, ok := line.Last("-y", "--yolo"); ok && yolo != "false" {
		mode, given = "yolo", true
	}
	var args []string
	switch {
	case given:
	case asked == "":
		if saved := settings.get("general.defaultApprovalMode").Str; saved != "yolo" {
			mode = saved
		}
	case asked == client.LevelReadOnly && !plans:
		return "", nil, fault.New(fault.Refused, "Gemini CLI cannot be read-only while general.plan.enabled is false in its settings")
	default:
		modes := map[client.Level]string{client.LevelReadOnly: "plan", client.LevelEdit: "auto_edit", client.LevelAuto: "auto_edit"}
		mode = cmp.Or(modes[asked], "default")
		args = []string{"--approval-mode", mode}
	}
	levels := map[string]client.Level{"auto_edit": client.LevelEdit, "yolo": client.LevelAuto}
	if plans {
		levels["plan"] = client.LevelReadOnly
	}
	return cmp.Or(levels[mode], client.LevelAsk), args, nil
}

// takesExtension is false in a sandbox, which links do not cross, and where only listed extensions may run.
func takesExtension(login client.Login, line argv.Line, settings settings) bool {
	sandbox := settings.get("tools.sandbox")
	if sandbox.IsObject() {
		sandbox = sandbox.Get("enabled")
	}
	choice := sandbox.String()
	if value, given := line.Last("-s", "--sandbox"); given {
		choice = cmp.Or(value, "true")
	} else if line.Has("--no-sandbox") {
		choice = "false"
	}
	choice = strings.ToLower(cmp.Or(login.Env.Get("GEMINI_SANDBOX"), choice))
	return slices.Contains([]string{"", "0", "false"}, choice) && len(settings.get("security.allowedExtensions").Array()) == 0
}

// withExtension adds Belay's to the user's choice of extensions, if they made one.
func withExtension(line argv.Line) argv.Line {
	if !line.Has("-e", "--extensions") {
		return line
	}
	return line.With("--extensions", extensionName)
}
