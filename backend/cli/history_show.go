package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/plain"
)

type showOptions struct {
	branch                  string
	last                    int
	thread, tools, thinking bool
}

// shown is a conversation with all of one branch. Its row's branch is git's, hence the other name.
type shown struct {
	wire.Conversation
	ShownBranch string        `json:"shown_branch"`
	Branches    []wire.Branch `json:"branches"`
	Parts       []wire.Part   `json:"parts"`
}

func (a *app) historyShowCommand() *cobra.Command {
	var options showOptions
	cmd := &cobra.Command{
		Use: "show ID|AGENT", Short: "Print a conversation", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			if options.last < 0 {
				return fault.New(fault.Usage, "--last must be 1 or more")
			} else if strings.Trim(args[0], " ./") == "" {
				return fault.New(fault.Usage, "%q is not an id; `belay history` lists them", args[0])
			}
			if err := a.refreshHistory(ctx, wire.HistoryRefresh{}); err != nil {
				return err
			}
			whole, err := a.readWhole(ctx, args[0], options)
			if err != nil {
				return err
			}
			return a.report(whole, func() { printConversation(whole, options) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.branch, "branch", "", "another branch of a conversation that was rewound")
	flags.BoolVar(&options.thread, "thread", false, "all of an agent's legs, with its hand-offs marked")
	flags.IntVar(&options.last, "last", 0, "only from the Nth last message on")
	flags.BoolVar(&options.tools, "tools", false, "tools' inputs and results in full, and what the client injected")
	flags.BoolVar(&options.thinking, "thinking", false, "the model's thinking too")
	cmd.MarkFlagsMutuallyExclusive("branch", "thread")
	return cmd
}

// readWhole pages back from the end, as far as is asked for.
func (a *app) readWhole(ctx context.Context, id string, options showOptions) (whole shown, err error) {
	if whole.Conversation, err = a.api().Conversation(ctx, id); err != nil {
		return whole, err
	}
	read := func(cursor string) (wire.Page, error) { return a.api().Page(ctx, whole.ID, options.branch, cursor) }
	if options.thread {
		read = func(cursor string) (wire.Page, error) { return a.api().Thread(ctx, id, cursor) }
	}
	whole.Parts = []wire.Part{}
	var pieces []string
	said := 0
	for cursor := new(""); cursor != nil; {
		page, err := read(*cursor)
		if err != nil {
			return whole, err
		}
		whole.ShownBranch, whole.Branches, cursor = page.Branch, page.Branches, page.Before
		for _, part := range slices.Backward(page.Parts) {
			if pieces = append(pieces, part.Text); part.Continues {
				continue
			}
			slices.Reverse(pieces)
			part.Text, pieces = strings.Join(pieces, ""), nil
			if whole.Parts = append(whole.Parts, part); part.Role == "user" || part.Role == "assistant" {
				if said++; said == options.last {
					cursor = nil
					break
				}
			}
		}
	}
	slices.Reverse(whole.Parts)
	return whole, nil
}

func printConversation(whole shown, options showOptions) {
	say("%s\n%s  %s", plain.Line(wire.Or(whole.Title, "Untitled"), 200), whole.ID, plain.Line(shortPath(wire.Or(whole.Dir, "")), 200))
	for _, part := range whole.Parts {
		heading := cmp.Or(wire.Or(part.Marker, ""), part.Role)
		if part.Tool != nil {
			heading += " " + *part.Tool
		}
		if part.Failed {
			heading += " (failed)"
		}
		switch aside := part.Role == "tool-result" || part.Role == "injected"; {
		case part.Role == "thinking" && !options.thinking, aside && !options.tools:
		case part.Role == "tool-call" && !options.tools:
			say("\n%s: %s", heading, plain.Line(part.Text, 100))
		default:
			if part.At != nil {
				heading += ", " + plain.Moment(*part.At, time.Now())
			}
			// The indent keeps a text from passing for a heading.
			say("\n%s\n  %s", heading, strings.ReplaceAll(strings.TrimRight(plain.Text(part.Text), "\n"), "\n", "\n  "))
		}
	}
	if len(whole.Parts) == 0 {
		say("\nNothing has been said in it.")
	}
	for _, branch := range whole.Branches {
		if branch.ID != whole.ShownBranch {
			note("another branch: --branch %s (%s)", branch.ID, branch.Title)
		}
	}
}
