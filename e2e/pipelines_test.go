package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestPipelinesPromptsAndTheMirror(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(".belay", "pipelines", "checked.json"), `[{"name": "build"}, {"name": "test", "command": "make"}]`)
	r.Contains("the list", r.Run("card", "pipelines"), "plan, build, review, test, land", "checked", "belay trust")
	add := []string{"card", "add", "--repo", r.Repo, "--task", "Add tax", "--chain", "claude", "--pipeline"}
	r.Refuses(3, "belay trust", append(add, "checked")...)

	r.Write("mine.md", "\ufeffBe brief.\r\n{{task}}")
	r.Run("card", "prompt", "build", "--file", "mine.md")
	if got := rig.JSON[wire.PromptTemplate](r, "card", "prompt", "build"); got.Text != "Be brief.\n{{task}}\n" || !got.Edited {
		t.Errorf("the edited template is %+v", got)
	}
	r.Contains("the reset template", r.Run("card", "prompt", "build", "--reset"), "Carry out the task")
	r.Refuses(2, "name a template", "card", "prompt", "--reset")

	calls := filepath.Join(r.Home, "calls")
	board := r.Script("board", `echo "$@" >> "$HOME/calls"`)
	r.Write("table.json", strings.ReplaceAll(`{"add": ["B", "add", "{{id}}", "{{title}}", "{{status}}"], "remove": ["B", "rm", "{{id}}"]}`, "B", board))
	r.Run("config", "set", "cards.mirror", filepath.Join(r.Repo, "table.json"))
	for _, step := range []struct {
		args []string
		told string
	}{{append(add, "build,human"), "add 1 Add tax backlog\n"}, {[]string{"card", "rm", "1"}, "rm 1\n"}} {
		r.Run(step.args...)
		r.Until("the board is told "+step.told, func() bool {
			told, _ := os.ReadFile(calls)
			return strings.HasSuffix(string(told), step.told)
		})
	}
}
