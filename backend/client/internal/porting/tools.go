package porting

import (
	"slices"
	"strings"

	"belay/backend/client/portable"
)

// SplitRule takes "Bash(git push:*)" apart. A rule about all of a tool's calls has no pattern.
func SplitRule(rule string) (tool, pattern string) {
	tool, pattern, _ = strings.Cut(strings.TrimSpace(rule), "(")
	if pattern = strings.TrimSpace(strings.TrimSuffix(pattern, ")")); pattern == "*" {
		pattern = ""
	}
	return tool, pattern
}

// SplitMCPRule takes "mcp__server__tool" apart. The tool is "*" for a whole server.
func SplitMCPRule(name string) (server, tool string, isMCP bool) {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	if server, tool, _ = strings.Cut(rest, "__"); tool == "" {
		tool = "*"
	}
	return server, tool, isMCP && server != ""
}

// OwnTools lists a client's tools that do what a neutral one does, the usual one first.
func OwnTools(dialect portable.Dialect, neutral string) (tools []string) {
	if current, former := map[string]string{"MultiEdit": "Edit", "Task": "Agent"}[neutral]; former {
		neutral = current
	}
	for _, tool := range dialect.Tools {
		if tool.Neutral == neutral {
			tools = append(tools, tool.Own)
		}
	}
	return tools
}

// SubagentTools is a subagent's list of tools in a client's names, and notes those that it leaves out. An empty list
// stands for all tools, so a subagent that would be left with none cannot go.
func SubagentTools(port *portable.Port, dialect portable.Dialect, subagent portable.Subagent) (tools []string, goes bool) {
	readers := []string{"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch"}
	wanted := subagent.Tools
	if subagent.ReadOnly && len(wanted) == 0 {
		wanted = readers
	}
	var missing []string
	for _, name := range wanted {
		own := OwnTools(dialect, name)
		if server, tool, isMCP := SplitMCPRule(name); isMCP && dialect.MCP.Prefix != "" && isSlug(server) && (tool == "*" || isSlug(tool)) {
			own = []string{dialect.MCP.Prefix + server + dialect.MCP.Separator + tool}
		}
		if len(own) == 0 || subagent.ReadOnly && slices.Contains([]string{"Bash", "Edit", "MultiEdit", "Write"}, name) {
			missing = append(missing, name)
		} else if !slices.Contains(tools, own[0]) {
			tools = append(tools, own[0])
		}
	}
	if len(tools) == 0 && len(missing) > 0 {
		port.Note(portable.Dropped, portable.Subagents, subagent.Name, "%s can give it none of its tools (%s), and would give it all others",
			dialect.Client, strings.Join(missing, ", "))
		return nil, false
	}
	if len(missing) > 0 {
		port.Note(portable.Remark, portable.Subagents, subagent.Name, "in %s it goes without %s", dialect.Client, strings.Join(missing, ", "))
	}
	return tools, true
}

func isSlug(name string) bool {
	return strings.Trim(name, "_") != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-.") == ""
}

// SameTool is whether two rules may be about the same call.
func SameTool(rule, other string) bool {
	covers := func(family, other string) bool {
		start, _, wild := strings.Cut(family, "*")
		return start == other || wild && strings.HasPrefix(other, start)
	}
	rule, other = familyOf(rule), familyOf(other)
	return covers(rule, other) || covers(other, rule)
}

func familyOf(rule string) string {
	tool, _ := SplitRule(rule)
	if server, _, isMCP := SplitMCPRule(tool); isMCP {
		return "mcp__" + server
	}
	switch tool {
	case "Write", "MultiEdit":
		return "Edit"
	case "Grep":
		return "Read"
	case "Task":
		return "Agent"
	}
	return tool
}
