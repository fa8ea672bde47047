package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/plain"
)

func (a *app) teamCommand() *cobra.Command {
	commands := []*cobra.Command{
		a.teamAddCommand(),
		a.simple("ls", "List the members", 0, 0, a.listMembers),
		a.teamSetCommand(),
		a.simple("disable NAME", "Refuse a member's calls, and hide it from the others", 1, 1, func(ctx context.Context, args []string) error {
			return a.changeMember(ctx, args[0], wire.MemberChange{Enabled: new(false)})
		}),
		a.simple("enable NAME", "Let a disabled member back in", 1, 1, func(ctx context.Context, args []string) error {
			return a.changeMember(ctx, args[0], wire.MemberChange{Enabled: new(true)})
		}),
		a.simple("rm NAME", "Forget an outside member", 1, 1, a.removeMember),
		a.teamRotateCommand(),
		a.teamSchedulesCommand(),
		a.simple("requests", "List what the members ask of you", 0, 0, a.listRequests),
		a.simple("answer ID|NAME TEXT", "Answer a request, by its id or by the member that has one open", 2, -1, a.answerRequest),
	}
	return parent("team", "Admit agents from outside, set rights and answer requests", append(commands, a.outsideCommands()...)...)
}

// simple is a command with no flags that calls the daemon.
func (a *app) simple(use, short string, least, most int, do action) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: takes(least, most), RunE: a.withDaemon(do)}
}

// rightsFlags adds the flags for a member's rights. The function that it returns reads those that were given.
func rightsFlags(cmd *cobra.Command) func() wire.MemberChange {
	flags := cmd.Flags()
	role := flags.String("role", "", "what it is for, which it and the others are told")
	coordinator := flags.Bool("coordinator", false, "let it manage rooms, and hear when a member stops")
	broadcast := flags.Bool("broadcast", false, "let it write to the whole team at once")
	paused := flags.Bool("paused", false, "keep its mail, and do not wake it")
	allow := flags.StringSlice("allow", nil, "the only members that it may write to, or all")
	return func() wire.MemberChange {
		if len(*allow) == 0 || len(*allow) == 1 && strings.EqualFold((*allow)[0], "all") {
			*allow = []string{}
		}
		for i, name := range *allow {
			(*allow)[i] = strings.TrimSpace(name)
		}
		return wire.MemberChange{
			Role: ifGiven(cmd, "role", role), Coordinator: ifGiven(cmd, "coordinator", coordinator), Paused: ifGiven(cmd, "paused", paused),
			CanBroadcast: ifGiven(cmd, "broadcast", broadcast), AllowedRecipients: ifGiven(cmd, "allow", allow),
		}
	}
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}

const outUsage = "the credential file (default team/NAME.json in the state folder)"

func (a *app) teamAddCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "add NAME", Short: "Admit an agent that Belay does not start, and write its credential file", Args: takes(1, 1)}
	rights, out := rightsFlags(cmd), cmd.Flags().String("out", "", outUsage)
	cmd.RunE = a.withDaemon(func(ctx context.Context, args []string) error {
		path, err := a.credentialPath(args[0], *out)
		if err != nil {
			return err
		}
		issued, err := a.api().Admit(ctx, wire.NewMember{Name: args[0], MemberChange: rights()})
		if err != nil {
			return err
		} else if err := a.writeCredential(path, issued); err != nil {
			return errors.Join(fault.New(fault.Failed, "%s was not admitted: %w; choose another --out", args[0], err), a.api().RemoveMember(ctx, args[0]))
		}
		return a.reportCredential(path, issued)
	})
	return cmd
}

func (a *app) teamRotateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rotate NAME", Short: "Replace an outside member's token, and write its credential file again", Args: takes(1, 1)}
	out := cmd.Flags().String("out", "", outUsage)
	cmd.RunE = a.withDaemon(func(ctx context.Context, args []string) error {
		path, err := a.credentialPath(args[0], *out)
		if err != nil {
			return err
		}
		issued, err := a.api().RotateToken(ctx, args[0])
		if err != nil {
			return err
		} else if err := a.writeCredential(path, issued); err != nil {
			return fault.New(fault.Failed, "the old token no longer works, and the new one was not saved: %w; rotate again with another --out", err)
		}
		return a.reportCredential(path, issued)
	})
	return cmd
}

// credentialPath refuses to stand for any file but an earlier credential of the same member.
func (a *app) credentialPath(name, out string) (string, error) {
	path, err := filepath.Abs(cmp.Or(out, a.home.Credential(name)))
	if _, missing := os.Lstat(path); err == nil && missing == nil {
		if old, _ := local.ReadCredential(path); !strings.EqualFold(old.Name, name) {
			return "", fault.New(fault.Refused, "%s exists, and is not the credential of %s; choose another --out", path, name)
		}
	}
	return path, err
}

func (a *app) writeCredential(path string, issued wire.Credential) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Chmod(path, 0o600) // A file that is replaced keeps its mode.
	return local.Credential{Address: issued.URL, Name: issued.Name, Token: issued.Token, State: string(a.home)}.Write(path)
}

func (a *app) reportCredential(path string, issued wire.Credential) error {
	return a.report(map[string]string{"name": issued.Name, "path": path}, func() { say("%s", path) })
}

func (a *app) teamSetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set NAME", Short: "Change a member's role and rights; --coordinator=false takes one away", Args: takes(1, 1)}
	rights := rightsFlags(cmd)
	cmd.RunE = a.withDaemon(func(ctx context.Context, args []string) error {
		if rights() == (wire.MemberChange{}) {
			return fault.New(fault.Usage, "give one of --role, --coordinator, --broadcast, --allow and --paused")
		}
		return a.changeMember(ctx, args[0], rights())
	})
	return cmd
}

func (a *app) changeMember(ctx context.Context, name string, change wire.MemberChange) error {
	if err := a.api().ChangeMember(ctx, name, change); err != nil {
		return err
	}
	members, err := a.api().Members(ctx)
	for _, m := range members {
		if strings.EqualFold(m.Name, name) {
			return a.report(m, func() { say("%s: %s.", m.Name, cmp.Or(rightsOf(m), "an ordinary member")) })
		}
	}
	return err
}

func (a *app) removeMember(ctx context.Context, args []string) error {
	if err := a.api().RemoveMember(ctx, args[0]); err != nil {
		return err
	}
	return a.report(map[string]string{"name": args[0]}, func() { say("Removed %s. Its credential no longer works.", args[0]) })
}

func rightsOf(m wire.Member) string {
	var rights []string
	for right, has := range map[string]bool{
		"coordinator": m.Coordinator, "broadcasts": m.CanBroadcast, "disabled": !m.Enabled, "paused": m.Paused,
		"writes only to " + strings.Join(m.AllowedRecipients, " "): len(m.AllowedRecipients) > 0,
	} {
		if has {
			rights = append(rights, right)
		}
	}
	slices.Sort(rights)
	return strings.Join(rights, ", ")
}

func (a *app) listMembers(ctx context.Context, _ []string) error {
	members, err := a.api().Members(ctx)
	if err != nil {
		return err
	}
	return list(a, members, "The team is empty. Start an agent, or admit one with `belay team add NAME`.",
		"NAME LOGIN MODEL ACTIVITY WORKED UNSEEN ROOMS RIGHTS", func(m wire.Member) []string {
			if m.Outside {
				m.Login = new("outside")
			}
			return []string{
				m.Name, wire.Or(m.Login, ""), wire.Or(m.Model, "") + " " + wire.Or(m.Effort, ""), wire.Or(m.Activity, ""),
				plain.Span(time.Duration(m.ActiveSeconds) * time.Second), strconv.Itoa(m.Unseen), strings.Join(m.Rooms, " "), rightsOf(m),
			}
		})
}

func (a *app) listRequests(ctx context.Context, _ []string) error {
	requests, err := a.api().OwnerRequests(ctx)
	if err != nil {
		return err
	}
	return list(a, requests, "Nobody waits for your answer.", "ID AGE FROM REQUEST OPTIONS", func(r wire.OwnerRequest) []string {
		return []string{strconv.FormatInt(r.ID, 10), ago(r.SetAt), r.Member, r.Text, strings.Join(r.Options, " | ")}
	})
}

func (a *app) answerRequest(ctx context.Context, args []string) error {
	requests, err := a.api().OwnerRequests(ctx)
	if err != nil {
		return err
	}
	requests = slices.DeleteFunc(requests, func(r wire.OwnerRequest) bool {
		return strconv.FormatInt(r.ID, 10) != args[0] && !strings.EqualFold(r.Member, args[0])
	})
	if len(requests) != 1 {
		return fault.New(fault.NotFound, "%d open requests match %q; `belay team requests` gives their ids", len(requests), args[0])
	} else if err := a.api().AnswerRequest(ctx, requests[0].ID, strings.Join(args[1:], " ")); err != nil {
		return err
	}
	return a.report(requests[0], func() { say("Your answer is in the mailbox of %s.", requests[0].Member) })
}
