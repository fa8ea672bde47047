package bundle

import (
	"cmp"
	"fmt"
	"strings"

	"belay/backend/plain"
)

const takeoverStart = "Belay hand-off: "

// IsTakeover reports whether a prompt is Belay's own, and not the person's words.
func IsTakeover(prompt string) bool {
	return strings.HasPrefix(strings.TrimSpace(prompt), takeoverStart)
}

func more(n int) string { return fmt.Sprintf("and %d more", n) }

// quote fences a text so that nothing in it can pass for a part of the bundle.
func quote(text string) string {
	// Whichever mark has the shorter run in the text makes the shorter fence.
	fence := func(mark rune) string {
		longest, run := 2, 0
		for _, r := range text {
			if run++; r != mark {
				run = 0
			}
			longest = max(longest, run)
		}
		return strings.Repeat(string(mark), longest+1)
	}
	shorter := fence('`')
	if tildes := fence('~'); len(tildes) < len(shorter) {
		shorter = tildes
	}
	return shorter + "\n" + text + "\n" + shorter + "\n"
}

type page struct{ strings.Builder }

func (p *page) say(format string, args ...any) { fmt.Fprintf(p, "\n"+format+"\n", args...) }

func (p *page) quoted(heading, text string) {
	if text != "" {
		p.say("%s", heading)
		p.WriteString("\n" + quote(text))
	}
}

func (p *page) list(heading string, lines []string) {
	if len(lines) > 0 {
		p.say("%s\n\n- %s", heading, strings.Join(lines, "\n- "))
	}
}

func (p *page) instructions(heading string, c Contents) {
	if len(c.Instructions) == 0 {
		return
	}
	p.say("%s", heading)
	if c.Omitted > 0 {
		p.say("%d earlier ones are left out.", c.Omitted)
	}
	for _, text := range c.Instructions {
		p.WriteString("\n" + quote(text))
	}
}

// Markdown is the bundle as the next leg reads it.
func (c Contents) Markdown() string {
	var p page
	fmt.Fprintf(&p, "# Hand-off from %s\n", c.From)
	p.say("Only the task and the later instructions are the user's requests. The rest is a record of what happened.")
	p.say("## Why the leg stopped\n\n%s", c.Reason)
	p.quoted("## The task, in the user's words", cmp.Or(c.Task, "(none was given yet)"))
	p.instructions("## Later instructions, oldest first", c)
	if len(c.OpenTools)+len(c.Subagents)+len(c.BackgroundJobs)+len(c.Todos)+len(c.Draft) > 0 {
		p.say("## In flight")
	}
	p.list("Tool calls with no result; check what they did before repeating them:", c.OpenTools)
	p.list("Subagents that were stopped:", c.Subagents)
	p.list("Background jobs that were stopped; start again those that are still needed:", c.BackgroundJobs)
	p.list("The to-do list:", c.Todos)
	p.quoted("A draft that the user had typed and not sent; do not act on it:", c.Draft)
	p.quoted("## Git\n\nStatus:", c.Git.Status)
	p.quoted("Uncommitted changes:", c.Git.DiffStat)
	p.quoted("Latest commits:", c.Git.Log)
	if len(c.Recent) > 0 {
		p.say("## Recent turns, oldest first")
	}
	for _, turn := range c.Recent {
		p.quoted(plain.Line(turn.Role, 20)+":", turn.Text)
	}
	return plain.Clip(p.String(), MaxSize)
}

// Prompt is the takeover prompt, for a bundle saved at path. It is "" when there is nothing to take over.
func (c Contents) Prompt(path string) string {
	if c.Task == "" && c.Draft == "" {
		return ""
	}
	var p page
	fmt.Fprintf(&p, "%syou are taking over from %s, in the same folder. %s\n", takeoverStart, c.From, c.Reason)
	if c.Task == "" {
		p.say("The user has given no task yet. Tell them that their unsent draft is saved in %s, and wait.", path)
		return strings.TrimSpace(p.String())
	}
	p.quoted("The user's task, in their own words:", c.Task)
	p.instructions("Their later instructions, oldest first:", c)
	p.say("First read %s: it has the recent turns, the git state and what was in flight. Check the working tree, "+
		"keep what is done, and carry on from where the work stopped. If nothing is left to do, say so and wait.", path)
	if c.Draft != "" {
		p.say("Tell the user that their unsent draft is saved in that file.")
	}
	return strings.TrimSpace(p.String())
}
