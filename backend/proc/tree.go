package proc

import (
	"crypto/rand"
	"time"

	"belay/backend/environ"
)

// How long End waits before it hangs up, kills and gives up.
const (
	hangUpAfter = 500 * time.Millisecond
	killAfter   = 3 * time.Second
	giveUpAfter = 15 * time.Second
	checkEvery  = 10 * time.Millisecond
)

// Tree is a program and all that it starts. Saved as JSON, it lets another process end what is left.
type Tree struct {
	Mark string `json:"mark"`
	// PID, Started and Boot name the first process in a way that a reused pid does not match.
	PID     int    `json:"pid"`
	Started int64  `json:"started"`
	Boot    string `json:"boot,omitempty"`
	// Session names the session that the owner leads, in a way that a reused pid does not match either.
	Session string `json:"session,omitempty"`

	owner ownership
}

// NewTree makes this process the owner of a tree. Until End, it must start nothing but the tree's program, and on
// Unix it must reap every child, since the tree's orphans become its own.
func NewTree() (*Tree, error) {
	t := &Tree{Mark: rand.Text()}
	return t, t.own()
}

// Env is the environment to start the tree's program with.
func (t *Tree) Env(env environ.Env) environ.Env {
	return env.Without(detachedVar).With(t.entry())
}

func (t *Tree) entry() string { return treeVar + "=" + t.Mark }
