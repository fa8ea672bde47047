package wire

import "time"

// NewCard describes a background task. It needs Repo and Task, unless it comes From an agent.
type NewCard struct {
	Repo     string   `json:"repo,omitempty" doc:"Any folder of the repository. An operator gives its name from /repositories."`
	Task     string   `json:"task,omitempty" maxLength:"65536"`
	Title    string   `json:"title,omitempty" maxLength:"200" doc:"The start of the task when left out."`
	From     string   `json:"from,omitempty" doc:"An agent, which is ended. The card carries on its task and its work."`
	Edit     bool     `json:"edit,omitempty" doc:"Let it edit files unasked, though that agent could not."`
	Chain    []string `json:"chain,omitempty" maxItems:"32" nullable:"false" doc:"Logins in order, for each agent station that has no chain of its own. Naming one is consent to its bill."`
	Pipeline string   `json:"pipeline,omitempty" maxLength:"65536" doc:"A pipeline's name, a file's path, or a JSON array of stations. build when left out."`
	Leases   []string `json:"leases,omitempty" maxItems:"64" nullable:"false" doc:"Path globs. The whole repository when left out."`
	Priority int      `json:"priority,omitempty" minimum:"-100" maximum:"100" doc:"Higher runs sooner."`
	After    []int64  `json:"after,omitempty" maxItems:"100" nullable:"false" doc:"Cards that must be done first."`
	Trunk    string   `json:"trunk,omitempty" maxLength:"255" doc:"The local branch to start from and land on."`
	Test     string   `json:"test,omitempty" maxLength:"8192" doc:"A command line, in place of the configured or detected one."`
	Approve  bool     `json:"approve,omitempty" doc:"Wait for approval before landing, or at the end if it does not land."`
	PR       bool     `json:"pr,omitempty" doc:"Push and open a pull request, in place of landing."`
	Queue    bool     `json:"queue,omitempty" doc:"Run it as soon as it may. Otherwise it stays in the backlog."`
	Env      []string `json:"env,omitempty" nullable:"false" doc:"The caller's, kept in memory only. The login shell's when left out."`
}

// Card is one row of `belay card ls`. Each change of it is an event of the topic "card", whose data has its "id",
// "title", "status" and "station".
type Card struct {
	ID       int64    `json:"id" see:"all"`
	Title    string   `json:"title" see:"all"`
	Repo     string   `json:"repo" see:"all" doc:"Its path, or for an operator its room's name."`
	AddedBy  string   `json:"added_by" see:"all" doc:"owner or person:NAME. Whoever added it, it runs code as the owner."`
	Status   string   `json:"status" see:"all" enum:"backlog,queued,running,handing-off,waiting-human,needs-approval,paused,done,failed,killed" doc:"needs-approval waits for a review, and waiting-human for someone to remove an obstacle."`
	Station  string   `json:"station" see:"all" doc:"The name of the one that it is at, or ended at."`
	Kind     string   `json:"kind" see:"all" enum:"agent,test,human,land" doc:"Of that station."`
	Stations []string `json:"stations" see:"all" nullable:"false" doc:"The names of all, in order."`
	Lane     string   `json:"lane" see:"all" doc:"Its column: backlog, done (also when failed or killed), or else its station."`

	Detail  string     `json:"detail" doc:"What it is doing, why it waits, or how it ended, as a sentence."`
	Waits   *string    `json:"waits" see:"all" doc:"While queued: limit, lease, dependency, quota or terminal."`
	Blocker *int64     `json:"blocker" see:"all" doc:"The card that it waits for."`
	WakesAt *time.Time `json:"wakes_at" doc:"The reset that it is parked until."`
	Actions []string   `json:"actions" see:"all" nullable:"false" doc:"What it accepts now, of run, pause, resume, kill, reassign, retry, approve, changes, take and rm."`

	Login    *string  `json:"login" see:"all" doc:"Of its latest leg."`
	Leg      int      `json:"leg" see:"all" doc:"The number of its latest leg, or 0."`
	Bounces  int      `json:"bounces" see:"all"`
	Priority int      `json:"priority" see:"all"`
	Leases   []string `json:"leases" see:"all" nullable:"false"`
	After    []int64  `json:"after" see:"all" nullable:"false"`
	Branch   *string  `json:"branch" see:"all"`
	Worktree *string  `json:"worktree" doc:"Null before it is made, and once it is removed."`
	PR       *string  `json:"pr" see:"all" doc:"The address of its pull request."`

	Harness *Handed `json:"harness" doc:"As its latest leg was handed it, or the refusal that stopped it. Null while the harness is off."`

	CreatedAt time.Time `json:"created_at" see:"all"`
	Since     time.Time `json:"since" see:"all" doc:"When it got its status."`
}

// CardQuery narrows the list of cards.
type CardQuery struct {
	Lane   string    `query:"lane"`
	Status string    `query:"status" enum:"backlog,queued,running,handing-off,waiting-human,needs-approval,paused,done,failed,killed"`
	Repo   string    `query:"repo" doc:"Any folder of one repository."`
	Since  time.Time `query:"since" doc:"Only those that got their status at this instant or later."`
	Before int64     `query:"before" doc:"The next of an earlier page."`
	Limit  int       `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

// CardPage is a page of cards, newest first.
type CardPage struct {
	Cards  []Card      `json:"cards" see:"all" nullable:"false"`
	Next   *int64      `json:"next" see:"all" doc:"Null on the last page."`
	Counts []CardCount `json:"counts" see:"all" nullable:"false" doc:"Of all cards, whatever the query."`
}

// CardCount is how many cards of one lane have one status.
type CardCount struct {
	Lane   string `json:"lane" see:"all"`
	Status string `json:"status" see:"all"`
	Count  int    `json:"count" see:"all"`
}

// CardDetail is `belay card show`.
type CardDetail struct {
	Card
	Task     string        `json:"task" see:"all"`
	Trunk    *string       `json:"trunk" see:"all"`
	Test     *string       `json:"test" see:"all" doc:"The command that it was given."`
	Pipeline []CardStation `json:"pipeline" see:"all" nullable:"false"`
	Legs     []CardLeg     `json:"legs" see:"all" nullable:"false" doc:"Oldest first."`
	Reviews  []CardVerdict `json:"reviews" see:"all" nullable:"false" doc:"Oldest first."`
	Landing  *int64        `json:"landing" see:"all" doc:"The id of its latest landing."`
	Events   []Event       `json:"events" see:"all" nullable:"false" doc:"Its last 200, oldest first."`
}

// CardStation is one station of a card's pipeline.
type CardStation struct {
	Name  string   `json:"name" see:"all"`
	Kind  string   `json:"kind" see:"all" enum:"agent,test,human,land"`
	Chain []string `json:"chain" see:"all" nullable:"false"`
}

// CardLeg is one headless run of a client.
type CardLeg struct {
	Number    int        `json:"number" see:"all"`
	Station   string     `json:"station" see:"all"`
	Login     string     `json:"login" see:"all"`
	Model     *string    `json:"model" see:"all"`
	Resumed   bool       `json:"resumed" see:"all" doc:"It carried on an earlier conversation."`
	Outcome   *string    `json:"outcome" see:"all" doc:"Null while it runs. completed, or why not, such as walled, no-progress, stalled, failed or killed."`
	Detail    string     `json:"detail"`
	Cost      *float64   `json:"cost" doc:"US dollars, where the client reports them."`
	StartedAt time.Time  `json:"started_at" see:"all"`
	EndedAt   *time.Time `json:"ended_at" see:"all"`
}

// CardVerdict is what a reviewer decided.
type CardVerdict struct {
	At       time.Time `json:"at" see:"all"`
	By       string    `json:"by" see:"all" doc:"The actor whose token it was."`
	Station  string    `json:"station" see:"all"`
	Approved bool      `json:"approved" see:"all" doc:"False when changes were requested."`
	Comment  string    `json:"comment" see:"all"`
}

// CardReview is what a reviewer reads beside the diff. Its texts are scrubbed of secrets.
type CardReview struct {
	Bundle     *string        `json:"bundle" doc:"Markdown, as of the end of the latest leg."`
	Test       *string        `json:"test" see:"all" doc:"The command of the latest test."`
	TestPassed bool           `json:"test_passed" see:"all"`
	TestTail   *string        `json:"test_tail" see:"all"`
	Artifacts  []CardArtifact `json:"artifacts" see:"all" nullable:"false" doc:"The latest of each station, oldest first."`
}

// CardArtifact is what a station wrote for people to read.
type CardArtifact struct {
	Station string    `json:"station" see:"all"`
	Name    string    `json:"name" see:"all" doc:"Such as PLAN.md."`
	Text    string    `json:"text" see:"all"`
	At      time.Time `json:"at" see:"all"`
	Open    bool      `json:"open" see:"all" doc:"It is a plan or a spec, to be opened unasked. The event card.artifact has the same flag."`
}

// CardLogQuery asks for part of a leg's log.
type CardLogQuery struct {
	Leg   int   `query:"leg" minimum:"0" doc:"The latest when left out."`
	After int64 `query:"after" minimum:"0" doc:"The next of an earlier answer about this leg."`
	Wait  bool  `query:"wait" doc:"If the leg runs and has nothing new, answer when it has, or in 25 seconds."`
}

// CardLog is part of a leg's log.
type CardLog struct {
	Leg   int           `json:"leg" see:"all" doc:"0 if there has been none."`
	Lines []CardLogLine `json:"lines" see:"all" nullable:"false"`
	Next  int64         `json:"next" see:"all"`
	More  bool          `json:"more" see:"all" doc:"Ask again: the leg still runs, or not all was sent."`
}

// CardLogLine is one thing that a leg said or did, scrubbed of secrets.
type CardLogLine struct {
	Role string `json:"role" see:"all" doc:"Such as assistant or tool."`
	Text string `json:"text" see:"all"`
}

// CardAction goes with an action. Each action reads only its own fields.
type CardAction struct {
	Comment string   `json:"comment,omitempty" maxLength:"16384" doc:"For approve, and required for changes."`
	Chain   []string `json:"chain,omitempty" maxItems:"32" nullable:"false" doc:"Required for reassign."`
	Env     []string `json:"env,omitempty" nullable:"false" doc:"The caller's, for the work that follows."`
}

// CardLeases are path globs.
type CardLeases struct {
	Leases []string `json:"leases" see:"all" maxItems:"100" nullable:"false"`
}

// RemovedCard is `belay card rm`.
type RemovedCard struct {
	ID       int64            `json:"id"`
	Worktree *RemovedWorktree `json:"worktree,omitempty" doc:"Left out when it owned none."`
}

// FloorQuery says how far back the floor looks.
type FloorQuery struct {
	Hours int `query:"hours" default:"24" minimum:"1" maximum:"720"`
}

// Floor is the history of leases held and of waits.
type Floor struct {
	Limit int         `json:"limit" see:"all" doc:"How many cards may run at once."`
	Queue []Card      `json:"queue" see:"all" nullable:"false" doc:"The first 20 in line, in order."`
	Spans []FloorSpan `json:"spans" see:"all" nullable:"false" doc:"The latest 1,000, oldest first."`
}

// FloorSpan is a stretch in which a card held its leases, or waited for one reason.
type FloorSpan struct {
	Card    int64      `json:"card" see:"all"`
	Title   string     `json:"title" see:"all"`
	Repo    string     `json:"repo" see:"all"`
	Kind    string     `json:"kind" see:"all" doc:"held, or what it waited for: limit, lease, dependency, quota or terminal."`
	Leases  []string   `json:"leases" see:"all" nullable:"false"`
	Blocker *int64     `json:"blocker" see:"all"`
	From    time.Time  `json:"from" see:"all"`
	Until   *time.Time `json:"until" see:"all" doc:"Null while it lasts."`
}
