// Package clients lists the clients that Belay knows.
package clients

import (
	"belay/backend/client"
	"belay/backend/client/agy"
	"belay/backend/client/claude"
	"belay/backend/client/codex"
	"belay/backend/client/copilot"
	"belay/backend/client/gemini"
	"belay/backend/client/grok"
	"belay/backend/client/pi"
)

// All returns every client, in the default order of hand-off. Only a client.Terminal can be run.
func All() []client.Client {
	return []client.Client{claude.Client{}, codex.Client{}, gemini.Client{}, pi.Client{}, agy.Client{}, grok.Client{}, copilot.Client{}}
}

// Named finds a client by the word used in commands.
func Named(name string) (client.Client, bool) {
	for _, each := range All() {
		if each.Name() == name {
			return each, true
		}
	}
	return nil, false
}

// Joiner is the client whose hooks and channel an outside agent is taken to have.
func Joiner() client.Joiner { return claude.Client{} }
