// Package copilot holds all that Belay knows of GitHub Copilot CLI, whose conversations it reads and never runs.
package copilot

// Client is GitHub Copilot CLI.
type Client struct{}

// Name implements client.Client.
func (Client) Name() string { return "copilot" }

// Title implements client.Client.
func (Client) Title() string { return "Copilot CLI" }

// InstallHint implements client.Client.
func (Client) InstallHint() string { return "npm install -g @github/copilot" }

// Unverified implements client.Unverifiable.
func (Client) Unverified() string {
	return "Belay only reads its conversations. The tests use stores written from public descriptions."
}
