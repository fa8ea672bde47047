package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/headless"
	"belay/backend/login"
)

// customCommand works on the owner's files with no daemon, which reads them anew at each use.
func (a *app) customCommand() *cobra.Command {
	return parent("client", "Describe any other agent CLI in JSON, so that cards can run on it",
		a.specTemplateCommand(), a.specAddCommand(), a.specCheckCommand(), a.specLsCommand(),
		a.specCommand("show NAME", "Print a custom client's spec", 1, a.showSpec),
		a.specCommand("rm NAME", "Remove a custom client", 1, a.removeSpec))
}

func (a *app) specCommand(use, short string, arguments int, do func(args []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: takes(arguments, arguments), RunE: a.run(func(_ context.Context, args []string) error {
		if err := ownerOnly(); err != nil {
			return err
		}
		return do(args)
	})}
}

func (a *app) specTemplateCommand() *cobra.Command {
	var name string
	cmd := a.specCommand("template", "Print a spec to start from", 0, func([]string) error {
		spec, err := clients.Specs(a.home).Template(strings.ToLower(name))
		if err == nil {
			_, err = fmt.Fprint(os.Stdout, spec)
		}
		return err
	})
	cmd.Flags().StringVar(&name, "name", "my-agent", "the client's name")
	return cmd
}

func (a *app) readSpec(path string) (clients.Custom, error) {
	if path == "-" {
		return clients.Specs(a.home).Read(os.Stdin, "standard input")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; `belay client template` prints a spec to start from", err)
	}
	defer file.Close()
	return clients.Specs(a.home).Read(file, path)
}

func (a *app) specAddCommand() *cobra.Command {
	var force bool
	cmd := a.specCommand("add FILE", "Check a spec and install it; - reads standard input", 1, func(args []string) error {
		described, err := a.readSpec(args[0])
		if err != nil {
			return err
		}
		file, err := clients.Specs(a.home).Save(described, force)
		if err != nil {
			return err
		}
		return a.report(map[string]string{"name": described.Name(), "file": file}, func() {
			say("Added %s. `belay client check %[1]s` shows the command that a leg would run.", described.Name())
		})
	})
	cmd.Flags().BoolVar(&force, "force", false, "replace a spec of the same name")
	return cmd
}

// checkedSpec is the command that a leg would run.
type checkedSpec struct {
	Name      string   `json:"name"`
	Program   string   `json:"program"`
	Args      []string `json:"args"`
	Stdin     string   `json:"stdin"`
	Installed bool     `json:"installed"`
	Problem   *string  `json:"problem"`
}

func (a *app) specCheckCommand() *cobra.Command {
	var request client.JobRequest
	cmd := a.specCommand("check NAME|FILE", "Show the exact command that a leg would run here, and run nothing", 1, func(args []string) error {
		read := clients.Specs(a.home).Load
		if args[0] == "-" || filepath.Ext(args[0]) != "" || filepath.Base(args[0]) != args[0] {
			read = a.readSpec
		}
		described, err := read(args[0])
		if err != nil {
			return err
		}
		var missing error
		request.Login, missing = described.Open(os.Environ(), caller().Dir)
		request.Scratch, request.PromptFile = "RUN_DIR", filepath.Join("RUN_DIR", "prompt.md")
		job, err := described.Job(request)
		if err != nil {
			return err
		}
		checked := checkedSpec{Name: described.Name(), Program: request.Login.Program, Args: job.Args, Stdin: "ignore", Installed: missing == nil}
		if job.Program != "" {
			checked.Program = job.Program
		}
		if job.PromptOnStdin {
			checked.Stdin = "pipe"
		}
		if missing != nil {
			checked.Problem = wire.OrNil(missing.Error())
		}
		return a.report(checked, checked.print)
	})
	cmd.Flags().StringVar(&request.Prompt, "prompt", "Do the task.", "the prompt")
	cmd.Flags().StringVar(&request.Mode, "mode", "", "one of the spec's modes")
	cmd.Flags().StringVar(&request.Model, "model", "", "a model")
	cmd.Flags().StringVar(&request.Resume.ID, "resume", "", "a conversation's id")
	cmd.Flags().IntVar(&request.MaxTurns, "max-turns", 0, "a limit of turns")
	return cmd
}

func (c checkedSpec) print() {
	words := append([]string{c.Program}, c.Args...)
	for i, word := range words {
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted != `"`+word+`"` {
			words[i] = quoted
		}
	}
	if say("%s", strings.Join(words, " ")); c.Stdin == "pipe" {
		say("The prompt goes to its standard input.")
	}
	if c.Problem != nil {
		note("%s", *c.Problem)
	}
}

func (a *app) specLsCommand() *cobra.Command {
	type row struct {
		Name string `json:"name"`
		wire.HeadlessLogin
	}
	cmd := a.specCommand("ls", "List the clients that a card can run on, and say what is wrong with a broken spec", 0, func([]string) error {
		place, err := (&login.Service{Config: a.settings()}).PlaceOf(caller().Dir, os.Environ())
		if err != nil {
			return err
		}
		var ids []login.ID
		for _, each := range clients.All() {
			ids = append(ids, login.Default(each))
		}
		found, err := headless.Describe(a.home, ids, place)
		if err != nil {
			return err
		}
		rows := make([]row, len(found))
		for i, each := range found {
			rows[i] = row{each.Client, each}
		}
		return list(a, rows, "No client runs headless.", "CLIENT KIND MODES STATE", func(each row) []string {
			kind, state := "built in", "installed"
			if each.Custom {
				kind, state = "custom", wire.Or(each.Problem, state)
			} else if !each.Installed {
				state = "not installed"
			}
			return []string{each.Name, kind, strings.Join(each.Modes, ", "), state}
		})
	})
	cmd.Aliases = []string{"list"}
	return cmd
}

func (a *app) showSpec(args []string) error {
	described, err := clients.Specs(a.home).Load(args[0])
	if err == nil {
		return a.report(json.RawMessage(described.Source()), func() { say("%s", strings.TrimSpace(string(described.Source()))) })
	}
	return err
}

func (a *app) removeSpec(args []string) error {
	file, err := clients.Specs(a.home).Find(args[0])
	if err == nil {
		err = os.Remove(file)
	}
	if err != nil {
		return err
	}
	return a.report(map[string]string{"name": strings.ToLower(args[0]), "file": file}, func() { say("Removed %s.", args[0]) })
}
