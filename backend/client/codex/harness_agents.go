package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// role is a subagent's file.
type role struct {
	Name         string `toml:"name"`
	Description  string `toml:"description"`
	Model        string `toml:"model,omitempty"`
	Effort       string `toml:"model_reasoning_effort,omitempty"`
	Sandbox      string `toml:"sandbox_mode,omitempty"`
	Instructions string `toml:"developer_instructions,multiline"`
}

type rung struct{ tier, model, effort string }

func ladder() []rung {
	return []rung{
		{"fable", "gpt-6-astra", "high"},
		{"opus", "gpt-6.1-sol", "high"},
		{"sonnet", "gpt-6.1-terra", "medium"},
		{"haiku", "gpt-6-luna", "low"},
	}
}

func rungOf(model string, owners map[string][]string) (found rung, known bool) {
	if to, effort := porting.OwnersRung(owners, model); to != "" {
		return rung{model: to, effort: effort}, true
	}
	for _, each := range ladder() {
		if each.tier == porting.Tier(model) {
			return each, true
		}
	}
	return found, false
}

// tierOf is the tier of a model's family, such as gpt-5.6-sol, or else the model itself.
func tierOf(model string) string {
	for _, each := range ladder() {
		if strings.HasSuffix(model, each.model[strings.LastIndexByte(each.model, '-'):]) {
			return each.tier
		}
	}
	return model
}

func (p *porter) subagents() {
	own := readSubagents(&porting.Reader{Disk: p.Disk, Home: p.Login.Env.UserHome()}, p.home, p.config)
	for _, agent := range p.Harness.Subagents {
		note := func(kind portable.NoteKind, format string, args ...any) {
			p.Note(kind, portable.Subagents, agent.Name, format, args...)
		}
		if slices.ContainsFunc(own, func(each portable.Subagent) bool { return each.Name == agent.Name }) {
			note(portable.Dropped, "Codex has a subagent of this name already, which is left as it is")
			continue
		}
		if agent.ReadOnly || len(agent.Tools) > 0 && !slices.Contains(agent.Tools, "Bash") {
			note(portable.Dropped, "it is kept from some tools, and Codex would give it all its parent's, with the shell")
			continue
		}
		file := role{Name: agent.Name, Description: cmp.Or(strings.TrimSpace(agent.Description), agent.Name), Model: agent.Model}
		file.Instructions = cmp.Or(strings.TrimSpace(agent.Prompt), file.Description) // Codex refuses a blank in either.
		if step, known := rungOf(agent.Model, p.Ladder); known {
			file.Model, file.Effort = step.model, step.effort
		} else if agent.Model != "" {
			note(portable.Remark, "the model %q is not on the ladder, and is passed to Codex as it is", agent.Model)
		}
		if slices.Contains(strings.Fields("low medium high xhigh max"), agent.Effort) {
			file.Effort = agent.Effort
		} else if agent.Effort != "" {
			note(portable.Remark, "Codex has no effort %q", agent.Effort)
		}
		if len(agent.Tools) > 0 {
			note(portable.Remark, "it has the whole shell at the source, and in Codex it has its parent's other tools too")
		}
		text, err := toml.Marshal(file)
		if err != nil {
			note(portable.Dropped, "%v", err)
			continue
		}
		path := filepath.Join(p.home, "agents", fileName(agent.Name)+".toml")
		p.Place(portable.Subagents, managed.Piece{Kind: managed.File, Path: path, Content: stampComment + string(text)}, agent.Name)
	}
}

// readSubagents reads those that config.toml declares, and then the other files of agents/.
func readSubagents(reader *porting.Reader, home string, config harnessConfig) (agents []portable.Subagent) {
	var read []string
	add := func(file role, path, text string) {
		read = append(read, path)
		if err := decodeTOML(path, text, &file); err != nil {
			reader.Note(portable.Failed, portable.Subagents, "", "%v", err)
		} else if file.Name != "" {
			agents = append(agents, portable.Subagent{
				Name: file.Name, Description: file.Description, Prompt: strings.TrimSpace(file.Instructions),
				Model: tierOf(file.Model), Effort: file.Effort, ReadOnly: file.Sandbox == "read-only",
			})
		}
	}
	for name, entry := range sorted(config.Agents) {
		declared, isRole := entry.(table) // The others are settings, such as max_threads.
		if !isRole {
			continue
		}
		description, _ := declared["description"].(string)
		path, text := "", ""
		if file, _ := declared["config_file"].(string); file != "" {
			path = resolve(file, home, reader.Home)
			text = reader.Text(portable.Subagents, path)
		}
		add(role{Name: name, Description: description}, path, text)
	}
	for _, file := range reader.Documents(portable.Subagents, filepath.Join(home, "agents"), ".toml") {
		if !slices.Contains(read, file.Path) {
			add(role{}, file.Path, file.Text)
		}
	}
	return agents
}

// resolve finds a path of config.toml, which may start from its folder or from ~.
func resolve(path, home, userHome string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(userHome, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(home, path)
}
