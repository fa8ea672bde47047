package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/fault"
	"belay/backend/files"
)

func (a *app) cardExtraCommands() []*cobra.Command {
	return []*cobra.Command{a.cardPipelinesCommand(), a.cardPromptCommand()}
}

func (a *app) cardPipelinesCommand() *cobra.Command {
	var repo string
	cmd := &cobra.Command{
		Use: "pipelines", Short: "List the pipelines that --pipeline can name", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			dir, err := existingFolder(repo)
			if err != nil {
				return err
			}
			pipelines, err := a.api().Pipelines(ctx, dir)
			if err != nil {
				return err
			}
			return list(a, pipelines, "There are no pipelines.", "NAME SOURCE STATIONS PROBLEM", func(p wire.Pipeline) []string {
				var names []string
				for _, station := range p.Stations {
					names = append(names, station.Name)
				}
				return []string{p.Name, p.Source, strings.Join(names, ", "), *cmp.Or(p.Problem, new(""))}
			})
		}),
	}
	cmd.Flags().StringVar(&repo, "repo", ".", "a folder of the repository whose own pipelines to list too")
	return cmd
}

func (a *app) cardPromptCommand() *cobra.Command {
	var file string
	var reset bool
	cmd := &cobra.Command{
		Use: "prompt [NAME]", Short: "List the stations' prompt templates, or print, replace or reset one", Args: takes(0, 1),
		Example: "  belay card prompt build > build.md\n  belay card prompt build --file build.md",
		RunE: a.withDaemon(func(ctx context.Context, args []string) (err error) {
			var template wire.PromptTemplate
			switch changes := file != "" || reset; {
			case file != "" && reset, changes && len(args) == 0:
				return fault.New(fault.Usage, "name a template, and give either --file or --reset")
			case len(args) == 0:
				return a.listPrompts(ctx)
			case reset:
				template, err = a.api().ResetPrompt(ctx, args[0])
			case changes:
				var text []byte
				limit := fmt.Sprintf("%d KiB for a template; shorten it", pipeline.MaxTemplate>>10)
				if text, err = readInput(file, maxAddedFile, files.Text, limit); err == nil {
					template, err = a.api().SetPrompt(ctx, args[0], string(text))
				}
			default:
				template, err = a.api().Prompt(ctx, args[0])
			}
			if err != nil {
				return err
			}
			return a.report(template, func() { say("%s", strings.TrimSpace(template.Text)) })
		}),
	}
	cmd.Flags().StringVar(&file, "file", "", "replace it with this file's text, or standard input for -")
	cmd.Flags().BoolVar(&reset, "reset", false, "return it to its default")
	return cmd
}

func (a *app) listPrompts(ctx context.Context) error {
	templates, err := a.api().Prompts(ctx)
	if err != nil {
		return err
	}
	return list(a, templates, "There are no templates.", "NAME EDITED BEGINS", func(t wire.PromptTemplate) []string {
		first, _, _ := strings.Cut(t.Text, "\n")
		return []string{t.Name, map[bool]string{true: "yes", false: "no"}[t.Edited], first}
	})
}
