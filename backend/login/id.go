// Package login names the signed-in homes of clients, and finds out whether one could work.
package login

import (
	"cmp"
	"strings"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/fault"
)

// ID is "client:name", in lower case.
type ID string

// DefaultName is the login that a client uses by itself.
const DefaultName = "default"

// Default is a client's default login.
func Default(c client.Client) ID { return ID(c.Name() + ":" + DefaultName) }

// ClientNames lists the words that name a client which can be run.
func ClientNames() (names []string) {
	for _, each := range clients.All() {
		if _, runs := each.(client.Terminal); runs {
			names = append(names, each.Name())
		}
	}
	return names
}

// Parse reads a login as people write it, where a bare client means its default login.
func Parse(text string) (ID, error) {
	word, name, named := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	if _, known := clients.Named(word); !known {
		return "", fault.New(fault.Usage, "there is no client %q; the clients are %s", word, strings.Join(ClientNames(), ", "))
	}
	if !named {
		name = DefaultName
	}
	return ID(word + ":" + name), nil
}

// Qualify writes out a login that may have been named without its client, or not at all.
func Qualify(clientName, text string) string {
	if text == "" || clientName == "" || strings.Contains(text, ":") || strings.EqualFold(text, clientName) {
		return cmp.Or(text, clientName)
	}
	return clientName + ":" + text
}

// ClientName is the part before the colon.
func (id ID) ClientName() string {
	word, _, _ := strings.Cut(string(id), ":")
	return word
}

// Name is the part after the colon.
func (id ID) Name() string {
	_, name, _ := strings.Cut(string(id), ":")
	return name
}

// Client is nil for the empty login, which a program that is no client has, and for a custom client's.
func (id ID) Client() client.Client {
	found, _ := clients.Named(id.ClientName())
	return found
}

// Title is the name for people: "Claude Code", "Claude Code (work)".
func (id ID) Title() string {
	switch c := id.Client(); {
	case id == "":
		return "the program"
	case c == nil: // a custom client
		return id.ClientName()
	case id.Name() == DefaultName:
		return c.Title()
	default:
		return c.Title() + " (" + id.Name() + ")"
	}
}
