package gemini

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// builtInCommands has the commands and skills that Gemini CLI comes with.
const builtInCommands = `about agents antigravity-support auth bug bug-memory chat clear commands compress copy corgi directory docs editor
	export-session extensions footer gemma help hooks ide init mcp memory model permissions plan policies privacy quit restore resume
	rewind settings setup-github shortcuts skill-creator skills stats tasks terminal-setup theme tools upgrade vim voice`

const (
	ownArguments     = "{{args}}"
	neutralArguments = "$ARGUMENTS"
)

// oneArgument is a placeholder that Gemini CLI does not have.
var oneArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$ARGUMENTS\[\d+\]|\$\d\b`) })

type commandFile struct {
	Description string `toml:"description,omitempty"`
	Prompt      string `toml:"prompt,multiline"`
}

func (p *port) commands() {
	taken := strings.Fields(builtInCommands)
	for _, skill := range p.request.Harness.Skills {
		taken = append(taken, skillName(p.request.Disk, skill))
	}
	for _, command := range p.request.Harness.Commands {
		name := command.Name
		if slices.Contains(taken, name) {
			name = "user." + name // Gemini CLI would choose the same, and say so at each start.
			p.Note(portable.Remark, portable.Commands, command.Name, "Gemini CLI has a /%s, so this one is /%s", command.Name, name)
		}
		file := commandFile{strings.TrimSpace(command.Description + " " + command.ArgumentHint), p.prompt(command)}
		text, _ := toml.Marshal(file) // It holds only text.
		p.PlaceFile(portable.Commands, p.path("commands", strings.ReplaceAll(name, ":", "/")+".toml"), stampComment+string(text), command.Name)
	}
}

// stampComment starts a TOML file.
const stampComment = "# " + managed.Stamp + "\n"

// prompt lets Gemini CLI run only what the source would have run.
func (p *port) prompt(command portable.Command) string {
	var out strings.Builder
	text, done := command.Prompt, 0
	for _, match := range porting.ShellInPrompt().FindAllStringSubmatchIndex(text, -1) {
		start := max(match[0], match[4])
		shell := strings.TrimSpace(text[max(match[2], match[6]):max(match[3], match[7])])
		if !fitsInjection(shell) {
			p.Note(portable.Remark, portable.Commands, command.Name, "Gemini CLI cannot run %q beforehand, so it stays text", shell)
			continue
		}
		// Gemini CLI quotes the arguments itself.
		shell = strings.NewReplacer(`"`+neutralArguments+`"`, ownArguments, neutralArguments, ownArguments).Replace(shell)
		out.WriteString(promptText(text[done:start]) + "!{" + shell + "}")
		done = match[1]
	}
	out.WriteString(promptText(text[done:]))
	if oneArgument().MatchString(text) {
		p.Note(portable.Remark, portable.Commands, command.Name, "Gemini CLI has no numbered arguments, so the model is given them all")
		out.WriteString("\n\nThe arguments, for which any numbered placeholders above stand: " + ownArguments)
	}
	return out.String()
}

// fitsInjection is whether !{shell} would run that very command.
func fitsInjection(shell string) bool {
	return closingBrace(shell+"}") == len(shell) && !oneArgument().MatchString(shell) &&
		!strings.Contains(shell, ownArguments) && !strings.Contains(strings.ReplaceAll(shell, neutralArguments, "{"), "@{")
}

// closingBrace finds the brace that closes one before the text, or is -1.
func closingBrace(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// promptText fills in the arguments, and nothing else. Prompts have no escape, but an empty !{} yields nothing, so one
// inside a !{, an @{ or a {{args}} leaves that as it was typed.
func promptText(text string) string {
	const gap = "\x00"
	text = strings.NewReplacer(gap, "", ownArguments, "{{"+gap+"args}}", neutralArguments+"[", neutralArguments+"[", neutralArguments, ownArguments).Replace(text)
	return strings.NewReplacer("!{", "!!{}{", "@{", "@!{}{", gap, "!{}").Replace(text)
}
