package gemini

import (
	"strings"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/foreign"
)

func (c *capture) commands() (commands []portable.Command) {
	for _, document := range c.Documents(portable.Commands, c.path("commands"), ".toml") {
		var file commandFile
		if err := foreign.DecodeTOML([]byte(document.Text), &file); err != nil || file.Prompt == "" {
			c.Note(portable.Dropped, portable.Commands, document.Name, "%s is not valid TOML with a prompt", document.Path)
			continue
		}
		commands = append(commands, portable.Command{Name: document.Name, Description: file.Description, Prompt: neutralPrompt(file.Prompt)})
	}
	return commands
}

// neutralPrompt respells !{shell}, @{file} and {{args}}.
func neutralPrompt(prompt string) string {
	var out, text strings.Builder
	flush := func() {
		out.WriteString(porting.Inert(text.String()))
		text.Reset()
	}
	for balanced := true; prompt != ""; {
		length := -1
		if balanced && (strings.HasPrefix(prompt, "!{") || strings.HasPrefix(prompt, "@{")) {
			length = closingBrace(prompt[2:])
			balanced = length >= 0
		}
		if length < 0 {
			text.WriteByte(prompt[0])
			prompt = prompt[1:]
			continue
		}
		switch inside := strings.TrimSpace(prompt[2 : 2+length]); {
		case prompt[0] == '@':
			text.WriteString("@" + strings.ReplaceAll(inside, " ", `\ `))
		case inside != "":
			flush()
			out.WriteString(neutralInjection(inside, strings.TrimRight(out.String(), " \t\n") == out.String() && out.Len() > 0))
		}
		prompt = prompt[length+3:]
	}
	flush()
	return strings.TrimSpace(strings.ReplaceAll(out.String(), ownArguments, neutralArguments))
}

// neutralInjection quotes the arguments, as Gemini CLI does. A command is run only if white space comes before it.
func neutralInjection(shell string, needsSpace bool) string {
	shell = strings.ReplaceAll(shell, ownArguments, `"`+neutralArguments+`"`)
	switch {
	case strings.ContainsAny(shell, "`\n"):
		return "\n```!\n" + shell + "\n```\n"
	case needsSpace:
		return " !`" + shell + "`"
	}
	return "!`" + shell + "`"
}
