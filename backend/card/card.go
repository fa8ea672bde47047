// Package card takes background tasks through their stations, with no terminal and no caller.
package card

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/proc"
	"belay/backend/store"
)

type status string

const (
	backlog       status = "backlog"
	queued        status = "queued"
	running       status = "running"
	handingOff    status = "handing-off"
	waitingHuman  status = "waiting-human"
	needsApproval status = "needs-approval"
	paused        status = "paused"
	done          status = "done"
	failed        status = "failed"
	killed        status = "killed"
)

func (s status) final() bool { return s == done || s == failed || s == killed }

// step is what is under way. Each is stored before it acts, and can be taken again. A card that has one has a worker.
type step string

const (
	resting   step = ""
	adopting  step = "adopting"
	entering  step = "entering" // deciding what its station needs next
	preparing step = "preparing"
	working   step = "working" // a leg
	proving   step = "testing"
	landing   step = "landing"
	pushing   step = "pushing"
	tidying   step = "tidying"
)

// What a queued card waits for.
const (
	forLimit      = "limit"
	forLease      = "lease"
	forDependency = "dependency"
	forQuota      = "quota"
	forTerminal   = "terminal"
)

type card struct {
	ID          int64
	Title, Repo string
	Status      status
	Lane        string
	Step        step
	Spec        store.JSON[spec]
	State       store.JSON[state]
	CreatedAt   store.Time `db:"created_at"`
	Since       store.Time
}

type spec struct {
	AddedBy     string
	Pipeline    pipeline.Pipeline
	Leases      []string
	After       []int64
	Priority    int
	Trunk, Test string
	PR          bool
	// From is the terminal that it came from, until that has been adopted.
	From *origin
	// Level is that terminal's.
	Level client.Level
}

type origin struct{ Agent, ID, Checkout, Actor string }

type state struct {
	At     int // its station
	Detail string
	wait
	// QueuedAt is zero in the backlog. The card keeps it, and so its place, from station to station.
	QueuedAt time.Time
	// Stop is the status that a person asked for while a step was under way, and StopBy is that person.
	Stop   status
	StopBy string

	Worktree, Branch, BaseCommit string
	Prepared                     bool
	// Job marks the processes of a set-up or a test.
	Job proc.Job

	Leg   int
	Login string
	// Harness is what its latest leg was handed, or the refusal that has stopped it since.
	Harness *wire.HarnessReport
	// Levels has, by station, the level of the latest leg on its chain.
	Levels map[string]client.Level
	visit
	// Found is the worktree as the first leg at this station found it, as a git tree.
	Found   string
	Bounces int
	Landing int64
	// Markers are the lines around the conflicts that it was given to resolve.
	Markers []string
	PR      string
}

type wait struct {
	Waits   string
	Blocker int64
	WakesAt time.Time
	// ParkedAt lies ahead if the clock has been set back since, and WakesAt may then be far too late.
	ParkedAt time.Time `json:",omitzero"`
}

// visit is what a card forgets when it enters a station. It names the links of the chain by their places, from 1.
type visit struct {
	// LegsBefore is how many legs the card had when it came.
	LegsBefore int
	// Spent links have had their try. Retries counts the rounds after errors that may pass.
	Spent     []int
	Transient bool
	Retries   int
	// Gate is the link that waits for approval, and Cleared one that has it.
	Gate, Cleared int
	LastFailure   string
}

func get(ctx context.Context, q store.Querier, id int64) (card, error) {
	c, found, err := store.One[card](ctx, q, `SELECT * FROM cards WHERE id = ?`, id)
	if err == nil && !found {
		err = fault.New(fault.NotFound, "no card has the id %d; `belay card ls` lists them", id)
	}
	return c, err
}

func (c *card) key() string { return strconv.FormatInt(c.ID, 10) }

// owner names the card to worktrees, landings and the attention list.
func (c *card) owner() string { return "card:" + c.key() }

func (c *card) station() pipeline.Station { return c.Spec.V.Pipeline[c.State.V.At] }

// rest takes the card off the floor.
func (c *card) rest(to status, format string, args ...any) {
	c.Status, c.Step, c.State.V.wait, c.State.V.Detail = to, resting, wait{}, fmt.Sprintf(format, args...)
}

func (c *card) begin(next step, format string, args ...any) {
	c.Status, c.Step, c.State.V.wait, c.State.V.Detail = running, next, wait{}, fmt.Sprintf(format, args...)
}

func (c *card) enqueue() {
	if c.rest(queued, "It is queued."); c.State.V.QueuedAt.IsZero() {
		c.State.V.QueuedAt = clock.Now()
	}
}

func (c *card) forgetVisit() { c.State.V.visit = visit{LegsBefore: c.State.V.Leg} }

// moveTo enters a station. A card that runs keeps its place and its leases.
func (c *card) moveTo(at int) {
	c.State.V.At, c.State.V.Found = at, ""
	if c.forgetVisit(); c.Step == resting {
		c.enqueue()
	} else {
		c.begin(entering, "It goes to %s.", c.station().Name)
	}
}

// pass leaves the station for the next, if there is one.
func (c *card) pass() {
	if next := c.State.V.At + 1; next < len(c.Spec.V.Pipeline) {
		c.moveTo(next)
	} else if c.State.V.Worktree == "" {
		c.rest(done, "It is done.")
	} else {
		c.rest(done, "Its work is in the worktree on %s; `belay card diff %d` shows it.", c.State.V.Branch, c.ID)
	}
}

// actions are those that the card accepts now.
func (c *card) actions() []string {
	var names []string
	switch {
	case c.Step == adopting, c.Step == landing, c.Step == pushing, c.Step == tidying:
		return []string{}
	case c.Status == done:
		return []string{"rm"}
	case c.Status == backlog:
		names = []string{"run", "kill"}
	case c.Status.final():
		names = []string{"retry"}
	case c.Status == needsApproval && c.changesTo() >= 0:
		names = []string{"approve", "changes", "kill"}
	case c.Status == needsApproval:
		names = []string{"approve", "kill"}
	case c.Status == paused, c.Status == waitingHuman:
		names = []string{"resume", "kill"}
	default:
		names = []string{"pause", "kill"}
	}
	if c.builder() >= 0 {
		names = append(names, "reassign")
	}
	if c.State.V.Worktree != "" {
		names = append(names, "take")
	}
	if c.Step == resting {
		names = append(names, "rm")
	}
	return names
}

// changesTo is the station to which a reviewer sends the card back, or -1.
func (c *card) changesTo() int {
	if c.station().Kind == pipeline.Agent {
		return c.State.V.At
	}
	return c.Spec.V.Pipeline.ChangesTo(c.State.V.At)
}

// builder is the agent station that works next if the card is reassigned, or -1.
func (c *card) builder() int {
	if at := c.changesTo(); at >= 0 {
		return at
	}
	return slices.IndexFunc(c.Spec.V.Pipeline, func(s pipeline.Station) bool { return s.Kind == pipeline.Agent })
}

func (c *card) wire() wire.Card {
	sp, st := c.Spec.V, c.State.V
	row := wire.Card{
		ID: c.ID, Title: c.Title, Repo: c.Repo, AddedBy: sp.AddedBy, Status: string(c.Status), Station: c.station().Name, Kind: c.station().Kind, Lane: c.Lane,
		Detail: st.Detail, Waits: wire.OrNil(st.Waits), Blocker: wire.OrNil(st.Blocker), WakesAt: store.At(st.WakesAt).OrNil(), Actions: c.actions(),
		Login: wire.OrNil(st.Login), Leg: st.Leg, Bounces: st.Bounces, Priority: sp.Priority, Leases: sp.Leases, After: append([]int64{}, sp.After...),
		Branch: wire.OrNil(st.Branch), Worktree: wire.OrNil(st.Worktree), PR: wire.OrNil(st.PR), CreatedAt: c.CreatedAt.UTC(), Since: c.Since.UTC(),
		Harness: st.Harness.Handed(),
	}
	for _, station := range sp.Pipeline {
		row.Stations = append(row.Stations, station.Name)
	}
	return row
}
