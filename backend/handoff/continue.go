package handoff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/fault"
	"belay/backend/handoff/bundle"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/screen"
	"belay/backend/store"
)

// Continue starts an agent on a conversation from history, in the folder where it ran. Another client gets a bundle.
func (s *Service) Continue(ctx context.Context, c wire.Conversation, at stores.Located, ask wire.Continuation) (a agent.Agent, err error) {
	to := login.ID(c.Login)
	if ask.To != "" {
		if to, err = s.agents.Logins.Find(ctx, ask.To); err != nil {
			return a, err
		}
	}
	own := to.ClientName() == c.Client
	if err := s.checkContinuable(c, own); err != nil {
		return a, err
	}
	place, err := s.agents.PlaceOfCaller(ctx, wire.Caller{Dir: at.Dir, Env: ask.Env})
	if err != nil {
		return a, fmt.Errorf("%s cannot be continued where it ran: %w", c.ID, err)
	}
	seen := client.ConversationSeen{ID: strings.TrimPrefix(c.ID, c.Client+":"), Transcript: filepath.Join(at.Home.Dir, at.Path)}
	origin := agent.Origin{Continued: true, Task: wire.Or(c.Title, ""), Opening: agent.Opening{Prompt: ask.Prompt}}
	if resumer, can := to.Client().(client.Resumer); own && can {
		var opened login.Opened
		if opened, err = s.agents.Logins.Open(ctx, to, place); err == nil {
			origin.Resume, err = resumer.Carry(seen, opened.Login)
		}
	} else {
		err = s.bundleUp(ctx, &origin, at.Home, seen, to, place)
	}
	if err != nil {
		return a, err
	}
	return s.agents.StartFrom(ctx, wire.NewAgent{
		Name: ask.Name, Login: string(to), Dir: place.Dir, Prompt: ask.Prompt, Args: ask.Args, Env: ask.Env,
		Cols: ask.Cols, Rows: ask.Rows, AwaitViewer: ask.AwaitViewer,
	}, origin)
}

func (s *Service) checkContinuable(c wire.Conversation, own bool) error {
	dir := wire.Or(c.Dir, "")
	state, _ := filepath.EvalSymlinks(string(s.agents.Home)) // If it cannot be resolved, no folder is in it.
	switch {
	case c.Current:
		return fault.New(fault.Refused, "%s is in this conversation now; `belay attach %[1]s` shows it, and `belay handoff %[1]s` moves it", *c.Agent)
	case own && c.Live:
		return fault.New(fault.Refused, "%s is open in another terminal, and two writers would tangle it; close it there first", c.ID)
	case dir == "" || stores.OnNetwork(dir) && os.PathSeparator == '/':
		return fault.New(fault.Refused, "%s does not name a folder of this machine to run in", c.ID)
	case state != "" && strings.HasPrefix(dir+string(os.PathSeparator), state+string(os.PathSeparator)):
		return fault.New(fault.Refused, "%s ran in Belay's state folder, where no agent may work", c.ID)
	case own && !c.CanContinue && c.Readable:
		return fault.New(fault.Refused, "%s cannot be continued: %s; `--to LOGIN` gives it to another client", c.ID, *c.WhyNot)
	case own && !c.CanContinue:
		return fault.New(fault.Refused, "%s cannot be continued: %s", c.ID, *c.WhyNot)
	}
	return nil
}

// bundleUp makes the opening of another client. It is recorded as a hand-off, so that later bundles carry the task on.
func (s *Service) bundleUp(ctx context.Context, origin *agent.Origin, from stores.Home, seen client.ConversationSeen, to login.ID, place login.Place) error {
	digester, can := from.Login.Client().(client.Digester)
	if !can {
		return fault.New(fault.Refused, "the conversations of %s cannot be read, so only it can continue them; leave out --to", from.Login.Title())
	}
	source := client.Login{Env: place.Env, Dir: place.Dir}
	if several, can := digester.(client.MultiLogin); can {
		source.Env = source.Env.With(several.HomeEnv(from.Dir)...)
	}
	digest, err := digester.Digest(source, seen)
	if err != nil {
		return fmt.Errorf("read the conversation: %w", err)
	}
	if digest.Prompts = ownWords(digest.Prompts); origin.Prompt != "" {
		digest.Prompts = append(digest.Prompts, origin.Prompt)
	}
	why := request{Reason: "The user asked to continue this conversation here.", Asked: true, Named: true, Origin: from.Login, Launched: true}
	contents := bundle.Contents{}.After(digest, Scrubber(place))
	contents.From, contents.Reason, contents.Worked = from.Login.Title(), why.Reason, true
	contents = withMoment(ctx, contents, agent.Agent{}, place, screen.Snapshot{})
	h := handoff{From: from.Login, To: to, Contents: store.JSON[bundle.Contents]{V: contents}, Bundle: contents.Markdown()}
	why.BundlePath = bundlePath(fmt.Sprintf("%s-%.6x", from.Login.ClientName(), sha256.Sum256([]byte(seen.ID))))
	if err := WriteUnseen(place.Dir, why.BundlePath, s.BundleText(ctx, contents, "", place.Dir)); err != nil {
		return fmt.Errorf("save the bundle in %s: %w", place.Dir, err)
	}
	h.Request.V = why
	origin.Prompt, origin.Banner, origin.Task = h.prompt(), h.bannerStart(), cmp.Or(origin.Task, contents.Task)
	origin.Record = func(tx *store.Tx, a agent.Agent) {
		h.Agent = a.Name
		stores.RecordLeg(ctx, tx, stores.Leg{Agent: a.Name, Login: from.Login, Conversation: seen.ID, Since: store.Now()})
		s.move(ctx, tx, &h, done, fmt.Sprintf("%s continues a conversation of %s", to.Title(), from.Login.Title()))
	}
	return nil
}
