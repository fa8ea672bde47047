package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/foreign"
)

// permits gathers permissions. A harness has no priorities: deny wins over ask, and ask over allow, which is no looser.
type permits struct {
	*capture
	list []portable.Permission
	// lost has the tools on which a restriction could not be stated.
	lost []string
}

func (c *capture) permissions(servers []portable.Server) []portable.Permission {
	p := c.permits(servers)
	return slices.DeleteFunc(p.list, func(each portable.Permission) bool {
		var reason string
		switch {
		case each.Decision != "allow":
			return false
		case slices.Contains([]string{"Read", "Edit", "Write"}, each.Rule):
			reason = "Gemini CLI keeps this to its workspace, and another client would not"
		case each.Rule == "mcp__*":
			reason = "another client has other MCP servers"
		case slices.ContainsFunc(p.lost, func(tool string) bool { return porting.SameTool(each.Rule, tool) }):
			reason = "it may allow what a restriction that stays behind forbids"
		default:
			return false
		}
		c.Note(portable.Dropped, portable.Permissions, "allow "+each.Rule, "%s", reason)
		return true
	})
}

func (c *capture) permits(servers []portable.Server) permits {
	p := permits{capture: c}
	for _, setting := range [][2]string{{"allowed", "allow"}, {"confirmationRequired", "ask"}, {"exclude", "deny"}} {
		for _, each := range texts(c.settings.Get("tools." + setting[0])) {
			tool, prefix := porting.SplitRule(each)
			p.add(setting[1], tool, prefix)
		}
	}
	if slices.ContainsFunc(texts(c.settings.Get("tools.allowed")), func(each string) bool { return strings.HasPrefix(each, shellTool+"(") }) {
		c.Note(portable.Loosened, portable.Permissions, "tools.allowed",
			"Gemini CLI refuses the commands that are not listed there, and another client would ask; move them to a policy file")
	}
	if c.settings.Get("tools.core").IsArray() {
		p.lose("deny", "*", "tools.core", "no other client takes a list of the only tools that may be used")
	}
	for _, server := range servers {
		entry, prefix := c.settings.Get("mcpServers").Map()[server.Name], "mcp__"+server.Name
		for _, tool := range texts(entry.Get("excludeTools")) {
			p.state("deny", prefix+"__"+tool)
		}
		if entry.Get("includeTools").IsArray() {
			p.lose("deny", prefix, "includeTools of "+server.Name, "no other client takes a list of the only tools that a server may offer")
		}
		if entry.Get("trust").Bool() {
			p.state("allow", prefix)
		}
	}
	for _, path := range p.policyFiles() {
		p.readPolicy(path)
	}
	return p
}

func (p *permits) policyFiles() (files []string) {
	paths := texts(p.settings.Get("policyPaths"))
	if len(paths) == 0 {
		paths = []string{p.path("policies")}
	}
	for _, path := range paths {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = filepath.Join(p.Home, rest)
		}
		if path = p.login.Abs(path); filepath.Ext(path) == ".toml" {
			files = append(files, path)
			continue
		}
		names, err := p.Disk.List(path)
		if err != nil {
			p.Note(portable.Failed, portable.Permissions, "", "%v", err)
		}
		for _, name := range names {
			if filepath.Ext(name) == ".toml" {
				files = append(files, filepath.Join(path, name))
			}
		}
	}
	return files
}

func (p *permits) readPolicy(path string) {
	var policy map[string]any
	if foreign.DecodeTOML([]byte(p.Text(portable.Permissions, path)), &policy) != nil {
		p.Note(portable.Failed, portable.Permissions, "", "%s is not valid TOML; correct it and try again", path)
		return
	}
	for _, rule := range gjson.Get(porting.JSON(policy), "rule").Array() {
		decision := map[string]string{"allow": "allow", "ask_user": "ask", "deny": "deny"}[rule.Get("decision").Str]
		modes, tools, prefixes := texts(rule.Get("modes")), texts(rule.Get("toolName")), texts(rule.Get("commandPrefix"))
		if decision == "" || slices.Equal(modes, []string{"plan"}) { // Each client has a plan mode of its own.
			continue
		}
		if len(tools) == 0 {
			tools = []string{"*"}
		}
		if len(prefixes) == 0 {
			prefixes = []string{""}
		}
		condition := condition(rule, decision)
		for _, tool := range tools {
			neutral := neutralTool(tool)
			if server := rule.Get("mcpName").Str; server != "" {
				neutral = strings.TrimSuffix("mcp__"+server+"__"+tool, "__*")
			}
			switch {
			case condition != "":
				p.lose(decision, cmp.Or(neutral, tool), decision+" "+tool+" in "+filepath.Base(path), "no other client has the condition "+condition)
			case rule.Get("mcpName").Exists():
				p.state(decision, neutral)
			default:
				for _, prefix := range prefixes {
					p.add(decision, tool, prefix)
				}
			}
		}
	}
}

// condition names what a rule depends on that a harness cannot state. A restriction in some modes is carried for all.
func condition(rule gjson.Result, decision string) string {
	keys := []string{"argsPattern", "commandRegex", "subagent", "toolAnnotations"}
	if modes := texts(rule.Get("modes")); decision == "allow" && len(modes) > 0 && !slices.Contains(modes, "default") {
		return "modes"
	} else if decision == "allow" {
		keys = append(keys, "interactive")
	}
	for _, key := range keys {
		if rule.Get(key).Exists() {
			return key
		}
	}
	return ""
}

// add takes one of Gemini CLI's tools, and for its shell the start of a command.
func (p *permits) add(decision, tool, prefix string) {
	neutral, prefix := neutralTool(tool), strings.TrimSpace(prefix)
	switch item := strings.TrimSpace(decision + " " + tool + " " + prefix); {
	case neutral == "":
		p.lose(decision, tool, item, "no other client has a tool that is known to stand for "+tool)
	case prefix == "":
		p.state(decision, neutral)
	case neutral != "Bash" || decision == "allow" && strings.Contains(prefix, "*"):
		p.lose(decision, neutral, item, "another client would match other calls by it")
	default:
		p.state(decision, "Bash("+prefix+":*)")
	}
}

func (p *permits) state(decision, rule string) {
	permission := portable.Permission{Decision: decision, Rule: rule}
	if strings.Contains(rule, "*__") {
		p.lose(decision, "mcp__*", decision+" "+rule, "no other client has a rule for one tool of every MCP server")
	} else if !slices.Contains(p.list, permission) {
		p.list = append(p.list, permission)
	}
}

func (p *permits) lose(decision, tool, item, reason string) {
	kind := portable.Dropped
	if decision != "allow" {
		kind, p.lost = portable.Loosened, append(p.lost, tool)
	}
	p.Note(kind, portable.Permissions, item, "%s", reason)
}
