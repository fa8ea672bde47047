//go:build unix

package clients_test

import (
	"fmt"
	"path/filepath"
	"slices"

	"belay/backend/client"
)

// awaitListed waits for the login's store to show a conversation with these words, and returns it as history knows it.
func (r *rig) awaitListed(id string, words ...string) (conversation client.ConversationSeen, found skimmed) {
	r.Helper()
	historian := r.runnable.(client.Historian)
	home := historian.Home(r.login)
	r.until(fmt.Sprintf("%s to be listed once, with %q", id, words), func() (bool, any) {
		listed := skimAll(r.T, historian, home)
		matches := slices.DeleteFunc(slices.Clone(listed), func(each skimmed) bool { return each.ID != id })
		if len(matches) == 1 {
			found = matches[0]
		}
		return slices.Equal(found.said, words), listed
	})
	if found.Hidden || "user: "+found.Prompt != words[0] || found.Dir != r.world.Repo || found.Started.IsZero() || found.Updated.Before(found.Started) {
		r.Errorf("it is listed as %+v", found)
	}
	return client.ConversationSeen{ID: found.ID, Transcript: filepath.Join(home, found.path)}, found
}

// expectSubagent checks that the login's store has one hidden thread, which is of this parent.
func (r *rig) expectSubagent(parent, said string) {
	r.Helper()
	historian := r.runnable.(client.Historian)
	hidden := slices.DeleteFunc(skimAll(r.T, historian, historian.Home(r.login)), func(each skimmed) bool { return !each.Hidden })
	if len(hidden) != 1 || hidden[0].Parent != parent || hidden[0].ID == parent || !slices.Contains(hidden[0].said, said) {
		r.Errorf("the subagents of %s are %+v", parent, hidden)
	}
}
