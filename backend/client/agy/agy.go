// Package agy holds all that Belay knows of Antigravity CLI.
package agy

import (
	"context"

	"belay/backend/client"
)

// Client is Antigravity CLI.
type Client struct{}

// Name implements client.Client.
func (Client) Name() string { return "agy" }

// Title implements client.Client.
func (Client) Title() string { return "Antigravity CLI" }

// InstallHint implements client.Client.
func (Client) InstallHint() string {
	return "curl -fsSL https://antigravity.google/cli/install.sh | bash"
}

// Unverified implements client.Unverifiable.
func (Client) Unverified() string {
	return "Belay has never run it. The tests use screens and logs written from public reports."
}

// CheckLogin implements client.Terminal. There is no command to ask: agy signs in on its own screen when it must.
func (Client) CheckLogin(context.Context, client.Login) (client.LoginStatus, error) {
	return client.LoginStatus{SignedIn: true}, nil
}
