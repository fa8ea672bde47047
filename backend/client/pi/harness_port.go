package pi

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"

	"belay/backend/client/internal/frontmatter"
	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

//go:embed harness_hooks.js
var hooksExtension string

// Holds implements portable.Destination.
func (Client) Holds() []portable.Component {
	return []portable.Component{portable.Rules, portable.Identity, portable.Hooks, portable.Skills, portable.Commands}
}

// Port implements portable.Destination.
func (c Client) Port(request portable.PortRequest) (port portable.Port) {
	dir := agentDir(request.Login)
	porting.PlaceRules(&port, request.Harness, contextFile(request.Disk, dir))
	c.portHooks(&port, request, filepath.Join(dir, "extensions", "belay-harness.js"))
	porting.LinkSkills(&port, request, filepath.Join(dir, "skills"), filepath.Join(request.Login.Env.UserHome(), ".agents", "skills"))
	for _, command := range request.Harness.Commands {
		portCommand(&port, command, filepath.Join(dir, "prompts"))
	}
	return port
}

// contextFile is the one that Pi reads. It reads only the first, so a new AGENTS.md would hide the user's CLAUDE.md.
func contextFile(disk portable.Disk, dir string) string {
	for _, name := range []string{"AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"} {
		if _, err := disk.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(dir, "AGENTS.md")
}

func (c Client) portHooks(port *portable.Port, request portable.PortRequest, path string) {
	var hooks []portable.Object
	var labels []string
	for _, hook := range request.Harness.Hooks {
		own, err := c.HookDialect().Carry(request, hook)
		if err != nil {
			port.Note(portable.Dropped, portable.Hooks, hook.Label(), "%v", err)
			continue
		}
		if strings.HasSuffix(hook.Event, "Compact") && hook.Matcher != "" {
			port.Note(portable.Remark, portable.Hooks, hook.Label(), "Pi does not say why it compacts, so the trigger is always auto")
		}
		shim := portable.Shim{Source: request.Harness.Source, Destination: c.Name(), Hook: hook}
		hooks = append(hooks, portable.Object{"event": own.Event, "tools": own.Matcher, "timeout": own.Timeout, "runs": hook.Command, "args": shim.Args()})
		labels = append(labels, hook.Label())
	}
	if hooks == nil {
		return
	}
	ported, _ := json.MarshalIndent(portable.Object{"belay": request.Belay, "hooks": hooks}, "", "  ") // It holds only text and numbers.
	content := "// " + managed.Stamp + "\n" + strings.Replace(hooksExtension, "{}; // Belay fills this in.", string(ported)+";", 1)
	port.PlaceFile(portable.Hooks, path, content, labels...)
}

// portCommand writes a prompt template. Pi's placeholders are the neutral ones, but it looks into no subfolder.
func portCommand(port *portable.Port, command portable.Command, dir string) {
	name := strings.ReplaceAll(command.Name, ":", "-")
	path := filepath.Join(dir, name+".md")
	for _, placed := range port.Placements {
		if strings.EqualFold(placed.Piece.Path, path) {
			port.Note(portable.Dropped, portable.Commands, command.Name, "in Pi it would be /%s, as %s is", name, placed.Items[0])
			return
		}
	}
	if name != command.Name {
		port.Note(portable.Remark, portable.Commands, command.Name, "in Pi it is /%s", name)
	}
	if porting.ShellInPrompt().MatchString(command.Prompt) {
		port.Note(portable.Remark, portable.Commands, command.Name, "Pi leaves the !`commands` in it for the model to run")
	}
	content := frontmatter.Render(managed.Stamp, command.Prompt,
		frontmatter.Field{Key: "description", Value: command.Description}, frontmatter.Field{Key: "argument-hint", Value: command.ArgumentHint})
	port.PlaceFile(portable.Commands, path, content, command.Name)
}
