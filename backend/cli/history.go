package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/login"
	"belay/backend/plain"
)

func (a *app) historyCommand() *cobra.Command {
	var query wire.HistoryQuery
	var clients []string
	var all bool
	cmd := &cobra.Command{
		Use: "history", Short: "List and search every client's conversations", Args: takes(0, 0),
		Example: "  belay history --search \"rate limiter\" --repo shop\n  belay history show 0fc5\n  belay history continue 0fc5 --to codex",
		RunE: a.withDaemon(func(ctx context.Context, _ []string) (err error) {
			if query.Client = strings.Join(clients, ","); all {
				query.Limit = 0
			} else if query.Limit < 1 {
				return fault.New(fault.Usage, "--limit must be 1 or more; --all lists every one")
			}
			if repo := query.Repo; strings.ContainsAny(repo, `/\`) || repo == "." || repo == ".." {
				if query.Repo, err = filepath.Abs(login.ExpandHome(repo, os.Environ())); err != nil {
					return err
				}
			}
			if err := a.refreshHistory(ctx, wire.HistoryRefresh{Text: query.Search != ""}); err != nil {
				return err
			}
			return a.listHistory(ctx, query)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&query.Search, "search", "", "words to find in what was said, or in the title, folder, branch or id")
	flags.StringSliceVar(&clients, "client", nil, "only these clients")
	flags.StringVar(&query.Login, "login", "", "only this login")
	flags.StringVar(&query.Repo, "repo", "", "only this repository, by name or path")
	flags.StringVar(&query.Agent, "agent", "", "only those that this agent worked in")
	flags.BoolVar(&query.Managed, "managed", false, "only those that an agent worked in")
	flags.BoolVar(&query.External, "external", false, "only those made outside Belay")
	flags.BoolVar(&query.Live, "live", false, "only those with a process on them")
	flags.BoolVar(&query.Hidden, "subagents", false, "subagents' threads too")
	flags.IntVar(&query.Limit, "limit", 50, "how many to list")
	flags.BoolVar(&all, "all", false, "list every one")
	cmd.AddCommand(a.historyShowCommand(), a.continueCommand(), a.historyRefreshCommand(), a.historyClientsCommand(), a.forgetCommand())
	return cmd
}

func (a *app) listHistory(ctx context.Context, query wire.HistoryQuery) error {
	rows, err := a.api().History(ctx, query)
	if err != nil {
		return err
	}
	empty, headings := "No conversation matches.", "ID AGE REPO BRANCH AGENT TITLE"
	if query == (wire.HistoryQuery{Limit: query.Limit}) {
		empty = "No conversations yet. `belay history clients` says where Belay looked."
	} else if query.Search != "" {
		headings += " FOUND"
	}
	short := shortIDs(rows)
	err = list(a, rows, empty, headings, func(c wire.Conversation) []string {
		cells := []string{short[c.ID], ago(c.UpdatedAt), "", plain.Line(wire.Or(c.Branch, ""), 24), whoIsIn(c), plain.Line(wire.Or(c.Title, ""), 60)}
		if c.Repo != nil {
			cells[2] = plain.Line(filepath.Base(*c.Repo), 24)
		}
		if query.Search != "" {
			var found strings.Builder
			for _, fragment := range c.Snippet {
				found.WriteString(fragment.Text)
			}
			cells = append(cells, found.String())
		}
		return cells
	})
	if a.json || err != nil {
		return err
	} else if len(rows) > 0 && len(rows) == query.Limit {
		note("these are the newest %d; --all lists every one", query.Limit)
	}
	status, err := a.api().HistoryStatus(ctx)
	for _, each := range status.Clients {
		if each.Error != nil {
			note("%s", *each.Error)
		}
	}
	return err
}

// shortIDs cuts each id to what tells it from the others. Some clients start theirs with the time, hence the length.
func shortIDs(rows []wire.Conversation) map[string]string {
	short, uses := map[string]string{}, map[string]int{}
	for _, c := range rows {
		short[c.ID] = c.ID[:min(len(c.ID), len(c.Client)+len(":")+13)]
		uses[short[c.ID]]++
	}
	for _, c := range rows {
		if uses[short[c.ID]] > 1 || c.Hidden {
			short[c.ID] = c.ID
		}
	}
	return short
}

func whoIsIn(c wire.Conversation) string {
	switch who := wire.Or(c.Agent, ""); {
	case c.Live:
		return who + " (live)"
	case c.Archived:
		return who + " (archived)"
	default:
		return who
	}
}

// refreshHistory waits for the index, and shows a person how far it has got if that takes long.
func (a *app) refreshHistory(ctx context.Context, request wire.HistoryRefresh) error {
	request.Caller = caller()
	finished := make(chan error, 1)
	go func() { finished <- a.api().RefreshHistory(ctx, request) }()
	if !term.IsTerminal(os.Stderr.Fd()) {
		return <-finished
	}
	defer fmt.Fprint(os.Stderr, "\r\x1b[K")
	for {
		select {
		case err := <-finished:
			return err
		case <-time.After(400 * time.Millisecond):
		}
		if status, err := a.api().HistoryStatus(ctx); err == nil && status.Total > 0 {
			fmt.Fprintf(os.Stderr, "\r\x1b[Kbelay: %s conversations, %d%%", status.Phase, 100*status.Done/status.Total)
		}
	}
}

func (a *app) historyRefreshCommand() *cobra.Command {
	request := wire.HistoryRefresh{Text: true}
	cmd := &cobra.Command{
		Use: "refresh", Short: "Bring the index and the archive up to date now", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			if err := a.refreshHistory(ctx, request); err != nil {
				return err
			}
			status, err := a.api().HistoryStatus(ctx)
			if err != nil {
				return err
			}
			return a.report(status, func() {
				say("Conversations in the index: %d.", status.Conversations)
				for _, each := range status.Clients {
					if each.Error != nil {
						note("%s", *each.Error)
					}
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&request.Full, "full", false, "read every transcript again")
	return cmd
}

func (a *app) historyClientsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "clients", Short: "Say what Belay can do with each client's store, and where it is", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			if err := a.refreshHistory(ctx, wire.HistoryRefresh{}); err != nil {
				return err
			}
			status, err := a.api().HistoryStatus(ctx)
			if err != nil {
				return err
			}
			yes := map[bool]string{true: "yes", false: "no"}
			return list(a, status.Clients, "", "CLIENT READ CONTINUE CONVERSATIONS HOMES PROBLEM", func(c wire.HistoryClient) []string {
				for i, home := range c.Homes {
					c.Homes[i] = shortPath(home)
				}
				return []string{c.Name, yes[c.Readable], yes[c.CanContinue], strconv.Itoa(c.Conversations), strings.Join(c.Homes, ", "), wire.Or(c.Error, "")}
			})
		}),
	}
}

func (a *app) forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use: "forget ID", Short: "Delete a conversation that only the archive still has", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			if err := a.refreshHistory(ctx, wire.HistoryRefresh{}); err != nil {
				return err
			}
			conversation, err := a.api().Conversation(ctx, args[0])
			if err == nil {
				err = a.api().ForgetConversation(ctx, conversation.ID)
			}
			if err != nil {
				return err
			}
			return a.report(conversation, func() { say("Deleted %s from the archive.", conversation.ID) })
		}),
	}
}

func (a *app) continueCommand() *cobra.Command {
	var l launch
	cmd := &cobra.Command{
		Use: "continue ID [-- ARGS]", Short: "Start an agent on a conversation, in the folder where it ran", Args: takes(1, -1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			if err := a.refreshHistory(ctx, wire.HistoryRefresh{}); err != nil {
				return err
			}
			return a.startBy(ctx, l, func(n wire.NewAgent) (wire.StartedAgent, error) {
				return a.api().Continue(ctx, args[0], wire.Continuation{
					To: n.Login, Name: n.Name, Prompt: n.Prompt, Args: args[1:], Env: n.Env, Cols: n.Cols, Rows: n.Rows, AwaitViewer: n.AwaitViewer,
				})
			})
		}),
	}
	l.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&l.Login, "to", "", "the login to continue on; another client gets a bundle")
	cmd.Flags().StringVar(&l.Prompt, "prompt", "", "what to tell it first")
	return cmd
}
