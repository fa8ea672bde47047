package pipeline

import (
	"fmt"
	"strings"
)

// The files through which a model and Belay talk, relative to the top of the worktree.
const (
	Folder       = ".belay/card"
	DoneFile     = Folder + "/DONE"
	BlockedFile  = Folder + "/BLOCKED"
	ProgressFile = Folder + "/PROGRESS.md"
	PlanFile     = Folder + "/PLAN.md"
	ReviewFile   = Folder + "/REVIEW.md"
)

// Artifact is the file that a station is to write, or "" for one whose work is the diff.
func Artifact(s Station) string {
	if s.Kind != Agent {
		return ""
	}
	switch templateOf(s) {
	case "plan":
		return PlanFile
	case "review":
		return ReviewFile
	}
	return ""
}

// Values fill a prompt.
type Values struct {
	Task, Title, Branch, Trunk, Worktree string
	Leases                               []string
	// Feedback says why the card came back: a test's tail, a conflict, or a reviewer's words.
	Feedback string
}

const rules = `## Rules

- Work only in this folder. It is a git worktree with a branch of its own. You may commit, or leave your changes uncommitted.
- Do not push, switch branches, open a pull request or change git's settings.
- Nobody will answer a question. If you lack a permission or a fact, write that in ` + BlockedFile + ` and stop.
- Add a line to ` + ProgressFile + ` after each step. Another agent may have to carry on from it.
- Once this station's work is finished, and only then, write one line that sums it up to ` + DoneFile + `. Without that file the work counts as unfinished.
`

// Prompt is what a leg at this station is asked. The task, the feedback and the rules are added where the template
// leaves them out, so no edit can lose them.
func (l Library) Prompt(s Station, v Values) (string, error) {
	template := s.Prompt
	if template == "" || isName(template) {
		stored, err := l.Template(templateOf(s))
		if err != nil {
			return "", err
		}
		template = stored.Text
	}
	values := map[string]string{
		"task": v.Task, "title": v.Title, "station": s.Name, "branch": v.Branch, "trunk": v.Trunk, "worktree": v.Worktree,
		"leases": strings.Join(v.Leases, ", "), "feedback": v.Feedback,
	}
	used := map[string]bool{}
	sections := []string{strings.TrimSpace(fill(template, func(name, written string) string {
		if value, known := values[name]; known {
			used[name] = true
			return value
		}
		return written
	}))}
	if !used["task"] {
		sections = append(sections, "## Task\n\n"+v.Task)
	}
	if !used["feedback"] && v.Feedback != "" {
		sections = append(sections, "## Why this came back\n\n"+v.Feedback)
	}
	contract := rules
	if leases := values["leases"]; leases != "" && leases != "**" {
		contract += fmt.Sprintf("- Apart from %s, change only paths that match %s. Other agents are working on the rest.\n", Folder, leases)
	}
	return strings.Join(append(sections, contract), "\n\n"), nil
}
