package wire

import "time"

// LandRequest asks to land an agent's work. An agent that lands itself may give neither Test nor Onto.
type LandRequest struct {
	Test string   `json:"test,omitempty" maxLength:"8192" doc:"A command line, in place of the configured or detected one."`
	Onto string   `json:"onto,omitempty" maxLength:"255" doc:"A local branch, in place of the trunk."`
	Env  []string `json:"env,omitempty" doc:"The caller's environment. The agent's, or else the login shell's, when left out."`
}

// LandingQuery narrows the list of landings.
type LandingQuery struct {
	Agent  string `query:"agent"`
	Repo   string `query:"repo" doc:"Any folder of one repository."`
	Status string `query:"status" enum:"queued,running,landed,bounced"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

// Landing is one trip through a repository's queue. Each change of it is an event of the topic "land".
type Landing struct {
	ID     int64   `json:"id"`
	Owner  string  `json:"owner" doc:"agent:NAME or card:ID."`
	Agent  *string `json:"agent"`
	By     string  `json:"by" doc:"The actor that asked."`
	Repo   string  `json:"repo"`
	Branch string  `json:"branch"`
	Trunk  string  `json:"trunk"`

	Status   string   `json:"status" enum:"queued,running,landed,bounced"`
	Step     *string  `json:"step" doc:"While it runs: rebasing, testing, merging or settling."`
	Reason   *string  `json:"reason" doc:"Why it bounced: nothing-to-land, rebase-conflict, tests-red, tests-timeout, setup-failed, dirty-trunk, trunk-moved or git-failed."`
	Detail   string   `json:"detail" doc:"Where it stands, or how it ended, as a sentence."`
	Blocking []string `json:"blocking" nullable:"false" doc:"The files that conflict, or that would be overwritten."`
	Warnings []string `json:"warnings" nullable:"false" doc:"What was left undone, as sentences."`

	Test     *string `json:"test" doc:"The test command, once it is known."`
	Tested   bool    `json:"tested" doc:"Whether the test passed."`
	TestTail *string `json:"test_tail" doc:"The last lines of a test that failed, scrubbed of secrets."`

	Commit  *string        `json:"commit" doc:"What the trunk was moved to."`
	Commits []LandedCommit `json:"commits" nullable:"false" doc:"Latest first, and at most 100."`
	Files   int            `json:"files" doc:"How many it changed."`
	Added   int            `json:"added" doc:"Lines."`
	Removed int            `json:"removed"`
	Pushed  bool           `json:"pushed"`

	AskedAt    time.Time  `json:"asked_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

// LandedCommit is a commit that a landing put on the trunk.
type LandedCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}
