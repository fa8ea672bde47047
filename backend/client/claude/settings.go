package claude

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/client/internal/repo"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
)

func hookEvents() []string {
	return []string{
		"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "PostToolUseFailure",
		"Notification", "SubagentStop", "Stop", "StopFailure",
	}
}

// launchSettings adds Belay's hooks and status line to the user's --settings, since Claude Code reads only one.
func launchSettings(request client.LaunchRequest, line argv.Line) (settings []byte, userStatusLine string, err error) {
	settings, err = flagSettings(request.Login.Dir, line)
	if err != nil {
		return nil, "", err
	}
	set := func(path string, value any) {
		if err == nil {
			settings, err = sjson.SetBytes(settings, path, value)
		}
	}
	type object = map[string]any
	hook := object{"hooks": []object{{"type": "command", "command": argv.ShellCommand(request.Belay, "hook")}}}
	for _, event := range hookEvents() {
		switch groups := gjson.GetBytes(settings, "hooks."+event); {
		case groups.IsArray():
			set("hooks."+event+".-1", hook)
		case groups.Type == gjson.Null:
			set("hooks."+event, []object{hook})
		default:
			return nil, "", fault.New(fault.Usage, "hooks.%s in --settings must be a list", event)
		}
	}
	if request.Rules != "" {
		set("hooks.SessionStart.-1", ruleHooks(func(part string) string { return argv.ShellCommand(request.Belay, "hook --memory claude "+part) }))
	}
	if rule := "mcp__" + client.ToolServer; request.Tools && gjson.GetBytes(settings, "permissions.allow").IsArray() {
		set("permissions.allow.-1", rule)
	} else if request.Tools {
		set("permissions.allow", []string{rule})
	}

	// Claude Code merges the user's other keys, such as padding, into this object.
	own := argv.ShellCommand(request.Belay, "statusline")
	userStatusLine = cmp.Or(gjson.GetBytes(settings, "statusLine.command").Str, savedStatusLine(request.Login, line))
	if userStatusLine == own {
		userStatusLine = ""
	}
	set("statusLine.type", "command")
	set("statusLine.command", own)
	if err != nil {
		return nil, "", fault.New(fault.Usage, "add Belay's hooks to --settings: %w", err)
	}
	return settings, userStatusLine, nil
}

func flagSettings(dir string, line argv.Line) ([]byte, error) {
	value, given := line.Last("--settings")
	if !given {
		return []byte("{}"), nil
	}
	name, settings := "the JSON in --settings", bytes.TrimSpace([]byte(strings.TrimPrefix(value, "\ufeff")))
	if !bytes.HasPrefix(settings, []byte("{")) {
		if name = value; !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		var err error
		if settings, err = files.ReadText(name); err != nil {
			return nil, fault.New(fault.Usage, "read the file given to --settings: %w", err)
		}
		dir = filepath.Dir(name)
	}
	settings, err := jsonObject(settings)
	if err != nil {
		return nil, fault.New(fault.Usage, "%s: %w", name, err)
	}
	return anchorRules(settings, dir)
}

// jsonObject takes an empty file for an empty object, as Claude Code does.
func jsonObject(text []byte) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return []byte("{}"), nil
	}
	if !foreign.ValidBytes(text) || !gjson.ParseBytes(text).IsObject() {
		return nil, errors.New("this is not a valid JSON object; correct it and try again")
	}
	return text, nil
}

// anchorRules keeps the meaning of rules such as Read(/secrets/**), which start from the folder of their file.
func anchorRules(settings []byte, dir string) (anchored []byte, err error) {
	volume := filepath.VolumeName(dir)
	root := filepath.ToSlash(dir[len(volume):])
	if volume != "" {
		root = "/" + strings.ToLower(strings.TrimSuffix(volume, ":")) + root
	}
	root = strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`).Replace(strings.TrimSuffix(root, "/"))
	fileTools := []string{"Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep"}
	for _, list := range []string{"permissions.allow", "permissions.ask", "permissions.deny"} {
		for i, rule := range gjson.GetBytes(settings, list).Array() {
			tool, path, rooted := strings.Cut(rule.Str, "(/")
			if !rooted || strings.HasPrefix(path, "/") || !slices.Contains(fileTools, tool) {
				continue
			}
			if settings, err = sjson.SetBytes(settings, fmt.Sprint(list, ".", i), tool+"(/"+root+"/"+path); err != nil {
				return nil, err
			}
		}
	}
	return settings, nil
}

// savedStatusLine is the command that the user's files name. Claude Code reports a broken file itself.
func savedStatusLine(login client.Login, line argv.Line) string {
	place, _ := repo.Locate(login.Dir)
	sources, limited := line.Last("--setting-sources")
	if line.Has("--restricted") {
		sources, limited = "", true
	}
	for _, file := range []struct{ source, path string }{
		{"local", filepath.Join(cmp.Or(place.Main, login.Dir), ".claude", "settings.local.json")},
		{"local", filepath.Join(login.Dir, ".claude", "settings.local.json")},
		{"project", filepath.Join(login.Dir, ".claude", "settings.json")},
		{"user", filepath.Join(configDir(login), "settings.json")},
	} {
		if limited && !strings.Contains(sources, file.source) {
			continue
		}
		if text, err := files.ReadText(file.path); err == nil && foreign.ValidBytes(text) {
			if command := gjson.GetBytes(text, "statusLine.command").Str; command != "" {
				return command
			}
		}
	}
	return ""
}
