package codex

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// Current models call tools from JavaScript, and the rollout keeps only the script. These patterns read the arguments
// that it spells out; one that it computes is missed.
const literal = `("(?:[^"\\\n]|\\["\\nt])*"|'[^'\\\n]*'|` + "`[^`\\\\$]*`)"

func property(name string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + name + `["']?\s*:\s*` + literal + `\s*[,}]`)
}

var (
	cmdProperty    = sync.OnceValue(func() *regexp.Regexp { return property("cmd") })
	stepProperty   = sync.OnceValue(func() *regexp.Regexp { return property("step") })
	statusProperty = sync.OnceValue(func() *regexp.Regexp { return property("status") })
)

func literals(property *regexp.Regexp, script string) []string {
	var values []string
	for _, match := range property.FindAllStringSubmatch(script, -1) {
		value := match[1][1 : len(match[1])-1]
		if match[1][0] == '"' {
			value = gjson.Parse(match[1]).Str
		}
		values = append(values, value)
	}
	return values
}

func scriptCommands(script string) []string {
	if !strings.Contains(script, "tools.exec_command") {
		return nil
	}
	return literals(cmdProperty(), script)
}

func scriptPlan(script string) []client.Todo {
	_, call, _ := strings.Cut(script, "tools.update_plan")
	steps, statuses := literals(stepProperty(), call), literals(statusProperty(), call)
	var plan []client.Todo
	for i := range min(len(steps), len(statuses)) {
		plan = append(plan, client.Todo{Text: steps[i], Status: statuses[i]})
	}
	return plan
}
