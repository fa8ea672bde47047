package gemini

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

const shellTool = "run_shell_command"

// policyRule is a rule of Gemini CLI's policy engine. Of those that match a call, the highest priority decides.
type policyRule struct {
	Server   string   `toml:"mcpName,omitempty"`
	Tools    []string `toml:"toolName"`
	Args     string   `toml:"argsPattern,omitempty"`
	Decision string   `toml:"decision"`
	Priority int      `toml:"priority"`
	Modes    []string `toml:"modes,omitempty"`
}

// translation is as much of a permission as Gemini CLI can hold. Its rule has no tools if that is nothing.
type translation struct {
	portable.Permission
	rule policyRule
	// shortfall says why the rule is not the whole permission.
	shortfall string
}

func (p *port) permissions() {
	var translations, loosened []translation
	named := map[string]bool{} // A tool's first loosened rule stands for the rest.
	for _, permission := range p.request.Harness.Permissions {
		each := translation{Permission: permission}
		each.rule, each.shortfall = p.match(permission)
		translations = append(translations, each)
		if tool, _ := porting.SplitRule(each.Rule); each.shortfall != "" && each.Decision != "allow" && !named[tool] {
			loosened, named[tool] = append(loosened, each), true
		}
	}
	var policy struct {
		Rules []policyRule `toml:"rule"`
	}
	var items []string
	for _, each := range translations {
		item := each.Decision + " " + each.Rule
		if each.Decision == "allow" {
			if i := slices.IndexFunc(loosened, func(other translation) bool { return porting.SameTool(each.Rule, other.Rule) }); i >= 0 {
				each.shortfall = "it would allow what " + loosened[i].Decision + " " + loosened[i].Rule + " restricts, which Gemini CLI cannot hold"
			}
			if each.shortfall != "" {
				p.Note(portable.Dropped, portable.Permissions, item, "%s", each.shortfall)
				continue
			}
		} else if each.shortfall != "" {
			p.Note(portable.Loosened, portable.Permissions, item, "%s", each.shortfall)
		}
		if len(each.rule.Tools) > 0 {
			policy.Rules, items = append(policy.Rules, decide(each.rule, each.Decision)), append(items, item)
		}
	}
	if len(items) == 0 {
		return
	}
	text, _ := toml.Marshal(policy) // It holds only text and numbers.
	p.noteOverriddenAsks()
	path := p.path("policies", "belay-harness.toml")
	p.PlaceFile(portable.Permissions, path, stampComment+string(text), items...)
	// This setting takes the place of the folder.
	if paths := texts(p.settings.Get("policyPaths")); len(paths) > 0 && !slices.Contains(paths, p.path("policies")) {
		p.placeSetting(portable.Permissions, managed.JSONItem, []string{"policyPaths"}, keepDollars(path))
	}
}

// noteOverriddenAsks is the price of an ask's low priority: an allow of the user's own wins over it, as their deny must.
func (p *port) noteOverriddenAsks() {
	own := capture{Reader: porting.Reader{Disk: p.request.Disk, Home: p.request.Login.Env.UserHome()}, login: p.request.Login, settings: p.settings}
	owned := own.permits(own.servers()).list
	for _, ask := range p.request.Harness.Permissions {
		overrides := func(each portable.Permission) bool { return each.Decision == "allow" && overlap(each.Rule, ask.Rule) }
		if i := slices.IndexFunc(owned, overrides); ask.Decision == "ask" && i >= 0 {
			p.Note(portable.Loosened, portable.Permissions, "ask "+ask.Rule, "Gemini CLI's own settings or policies allow %s, which wins", owned[i].Rule)
		}
	}
}

// overlap is whether some call may match both rules, going by what comes before a wildcard.
func overlap(rule, other string) bool {
	start := func(rule string) string {
		tool, pattern := porting.SplitRule(rule)
		start, _, _ := strings.Cut(tool+" "+strings.Replace(pattern, ":*", " *", 1), "*")
		return strings.TrimSuffix(start, " ")
	}
	return porting.SameTool(rule, other) && (strings.HasPrefix(start(rule), start(other)) || strings.HasPrefix(start(other), start(rule)))
}

// decide ranks a rule so that it lifts no restriction: neither one of the user's own policies, nor plan mode's.
func decide(rule policyRule, decision string) policyRule {
	outsidePlan := []string{"default", "autoEdit", "yolo"}
	switch decision {
	case "allow":
		rule.Decision, rule.Modes = "allow", outsidePlan
	case "ask":
		rule.Decision, rule.Priority = "ask_user", 1
		if rule.Server != "" || slices.Contains([]string{shellTool, "replace", "write_file", "invoke_agent", "*"}, rule.Tools[0]) {
			rule.Modes = outsidePlan
		}
	default:
		rule.Decision, rule.Priority = "deny", 999
	}
	return rule
}

// match says which calls a permission is about.
func (p *port) match(permission portable.Permission) (rule policyRule, shortfall string) {
	tool, pattern := porting.SplitRule(permission.Rule)
	allows := permission.Decision == "allow"
	if server, name, isMCP := porting.SplitMCPRule(tool); isMCP && pattern == "" {
		return p.matchServer(server, name, allows)
	}
	rule.Tools = porting.OwnTools(Client{}.HookDialect(), tool)
	switch {
	case tool == "*" && pattern == "" && !allows:
		rule.Tools = []string{"*"}
	case len(rule.Tools) == 0:
		return policyRule{}, "Gemini CLI has no tool that is known to stand for " + tool
	case tool == "Edit" && !allows: // It covers every way of changing a file.
		rule.Tools = append(rule.Tools, "write_file")
	}
	domain, isDomain := strings.CutPrefix(pattern, "domain:")
	switch {
	case tool == "Bash" && pattern == "" && permission.Decision == "deny", tool != "Bash" && pattern == "":
	case tool == "Bash": // With no pattern at all, Gemini CLI would not ask about the commands that it thinks safe.
		rule.Args = commandPattern(pattern, allows)
	case rule.Tools[0] == "invoke_agent":
		rule.Args = argument("agent_name", wildcards(strings.ToLower(pattern), anyText))
	case tool == "Skill":
		rule.Args = argument("name", wildcards(strings.TrimSuffix(strings.TrimSuffix(pattern, " *"), ":*"), anyText))
	case allows:
		return policyRule{}, "Gemini CLI matches a call's text, so it would allow more than this"
	case tool == "WebFetch" && isDomain:
		rule.Args = domainPattern(domain)
	case tool == "Read" || tool == "Edit" || tool == "Write":
		rule.Args = pathPattern(pattern, p.request.Login.Env.UserHome())
		shortfall = "in Gemini CLI it holds only where a file tool is given that very path, and not for a search, a link or the shell"
	default:
		return policyRule{}, "Gemini CLI has no such condition on " + tool
	}
	if len(rule.Args) > longestPattern {
		return policyRule{}, "it is too long for Gemini CLI"
	}
	return rule, shortfall
}

func (p *port) matchServer(server, tool string, allows bool) (rule policyRule, shortfall string) {
	if strings.Contains(server+tool, "*") && (tool != "*" || server != "*" && strings.Contains(server, "*")) {
		return policyRule{}, "Gemini CLI has no wildcard for a part of an MCP tool's name"
	}
	for _, placement := range p.Placements {
		// A rule spells a server's dot as an underscore.
		if placement.Component == portable.Servers && strings.ReplaceAll(placement.Items[0], ".", "_") == server {
			return policyRule{Server: placement.Items[0], Tools: []string{tool}}, ""
		}
	}
	if allows {
		return policyRule{}, "its server is not carried, and one of that name in Gemini CLI may be another"
	}
	return policyRule{Server: server, Tools: []string{tool}}, ""
}
