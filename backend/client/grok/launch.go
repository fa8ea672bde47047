package grok

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/shelf"
)

func parse(args []string) argv.Line {
	return argv.Grammar{
		One: strings.Fields(`--agent --agents --allow --allowedTools --cwd --debug-file --deny --disallowedTools
			--disallowed-tools --effort --json-schema --leader-socket -m --max-turns --model --output-format -p
			--permission-mode --prompt-file --prompt-json --reasoning-effort --ref --rules -s --sandbox --session-id --single
			--system-prompt --system-prompt-override --tools --worktree-ref`),
		Optional: strings.Fields(`-r --resume -w --worktree`),
	}.Parse(args)
}

// conversationFlags choose the conversation, or where it starts.
func conversationFlags() []string {
	return strings.Fields(`-c --continue -r --resume -s --session-id --fork-session --restore-code -w --worktree --ref --worktree-ref`)
}

// Interactive implements client.Terminal.
func (Client) Interactive(args []string) bool {
	line := parse(args)
	if line.Has(strings.Fields(`-p --single --prompt-file --prompt-json -h --help -v --version`)...) {
		return false
	}
	subcommands := strings.Fields(`agent clone completions cursor-worker dashboard disk-usage doctor du export help inspect
		leader login logout mcp memory models plugin sessions setup trace update usage v version worktree wrap`)
	operands := line.Values("")
	return len(operands) == 0 || !slices.Contains(subcommands, operands[0])
}

// Launch implements client.Terminal. Grok takes no hook for one launch, so Belay chooses the conversation's id.
func (Client) Launch(request client.LaunchRequest) (client.Launch, error) {
	line := parse(request.Args)
	var launch client.Launch
	launch.Args, launch.Level = permissionFlags(line, request.Level)
	switch {
	case request.Resume.ID != "":
		line, launch.Transcript = line.Without(conversationFlags()...), request.Resume.Transcript
		launch.Args = append(launch.Args, "--resume="+request.Resume.ID)
	case line.Has(conversationFlags()...):
		launch.Transcript = chosenTranscript(request.Login, line)
	default:
		id := newID()
		launch.Args, launch.Transcript = append(launch.Args, "--session-id", id), transcriptOf(request.Login, line, id)
	}
	if request.Model != "" && !line.Has("-m", "--model") {
		launch.Args = append(launch.Args, "--model="+request.Model)
	}
	if strings.TrimSpace(request.Prompt) != "" {
		line = line.WithPrompt(0, request.Prompt)
	}
	launch.Args = append(launch.Args, line.Words()...)
	return launch, nil
}

// permissionFlags denies tools for read-only, since in a terminal Grok takes the mode "plan" for the default.
func permissionFlags(line argv.Line, wanted client.Level) ([]string, client.Level) {
	levels := map[string]client.Level{"acceptEdits": client.LevelEdit, "auto": client.LevelAuto, "bypassPermissions": client.LevelAuto}
	switch mode, given := line.Last("--permission-mode"); {
	case line.Has("--always-approve", "--yolo"):
		return nil, client.LevelAuto
	case given:
		return nil, cmp.Or(levels[mode], client.LevelAsk)
	}
	switch wanted {
	case "":
		return nil, ""
	case client.LevelReadOnly:
		return strings.Fields(`--permission-mode default --deny Edit --deny Write --deny Bash`), wanted
	case client.LevelEdit:
		return []string{"--permission-mode", "acceptEdits"}, wanted
	case client.LevelAuto:
		return []string{"--permission-mode", "auto"}, wanted
	default:
		return []string{"--permission-mode", "default"}, client.LevelAsk
	}
}

// chosenTranscript is known only if the user's flags give the id of a conversation in this folder.
func chosenTranscript(login client.Login, line argv.Line) string {
	id, isNew := line.Last("-s", "--session-id")
	if !isNew && !line.Has("--fork-session") {
		id, _ = line.Last("-r", "--resume")
	}
	if !shelf.IsUUID(id) || line.Has("-w", "--worktree") {
		return ""
	}
	return transcriptOf(login, line, id)
}

func transcriptOf(login client.Login, line argv.Line, id string) string {
	dir, _ := line.Last("--cwd")
	dir = login.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	folder := strings.ReplaceAll(url.QueryEscape(dir), "+", "%20")
	if len(folder) > 255 { // Grok then makes up a name.
		return ""
	}
	return filepath.Join(homeDir(login), "sessions", folder, id, transcriptName)
}

// newID is a random UUID.
func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
