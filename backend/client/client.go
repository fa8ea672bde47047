// Package client states what Belay needs of an agent CLI. Each subpackage holds all that Belay knows of one.
package client

import (
	"context"

	"belay/backend/environ"
	"belay/backend/rules"
	"belay/backend/screen"
)

// Client is an agent CLI. What else it can do is found by asserting the other interfaces of this package.
type Client interface {
	// Name is the word in commands and logins, and the name of its program: "claude".
	Name() string
	// Title is the name for people: "Claude Code".
	Title() string
	// InstallHint is the command that installs it.
	InstallHint() string
}

// Terminal is a client that runs in a supervised terminal.
type Terminal interface {
	Client
	// Interactive reports whether these arguments open the client's prompt, unlike --version or a subcommand.
	Interactive(args []string) bool
	// Launch adds Belay's hooks to one start of the client, and leaves the user's files alone.
	Launch(LaunchRequest) (Launch, error)
	// ReadScreen is pure.
	ReadScreen(screen.Snapshot) Prompt
	// CheckLogin asks whether a login could work now. It never reads a credential.
	CheckLogin(ctx context.Context, login Login) (LoginStatus, error)
}

// Tested is a client of which Belay's tests run one version.
type Tested interface{ TestedVersion() string }

// SignInFiler is a client whose answer to CheckLogin stands until its environment or one of some files changes.
type SignInFiler interface {
	// SignInFiles names them, whether they exist or not. It is nil where the sign-in may be kept elsewhere, as in a
	// keychain. Belay looks only at their sizes and times.
	SignInFiles(login Login) []string
}

// FolderTruster is a client that stops at a dialog in a folder that it has not been told to trust.
type FolderTruster interface {
	Trusts(login Login) (bool, error)
	// Trust records trust in the login's home. It refuses to overturn a recorded refusal.
	Trust(login Login) error
	// TrustOnly is Trust for the folder alone, and not for the repository around it.
	TrustOnly(login Login) error
}

// Login is one home of a client, as a process started in Dir would find it.
type Login struct {
	Program string // absolute
	Env     environ.Env
	Dir     string
}

// LoginStatus is what a client says of its own login.
type LoginStatus struct {
	SignedIn bool
	// Remedy says how to sign in: "run `codex login`".
	Remedy string
	// Metered means billed per token.
	Metered bool
	// Account and Plan are as the client names them, where it does: an email address, "max".
	Account, Plan string
}

// LaunchRequest describes one leg.
type LaunchRequest struct {
	Login Login
	// Args are the user's own, or the owner's for this login. A permission flag among them wins over Level.
	Args []string
	// Prompt is submitted at start. Whatever it begins with, it is text and never a flag or a command.
	Prompt string
	// Level is left to the client's own settings when empty.
	Level Level
	// Model is left to the client's own settings when empty. A model flag among Args wins over it.
	Model string
	// Resume is a conversation to carry on, as Resumer.Carry returned it. It is zero for a new one.
	Resume ConversationSeen
	// Belay is the program that answers `hook` and `statusline`.
	Belay string
	// Scratch is a private folder for this leg's files.
	Scratch string
	// Tools adds `belay mcp` to a client that takes an MCP server, and lets its tools run unasked.
	Tools bool
	// Rules, if set, is where the rule lines of shared memory are, or will be once there are some.
	Rules rules.File
}

// ToolServer is the name under which a client knows `belay mcp`.
const ToolServer = "belay"

// Launch is how to start a leg.
type Launch struct {
	Args []string // after the program
	Env  []string // KEY=VALUE entries to add
	// Level is what the arguments ask for, or empty until the client reports one.
	Level Level
	// Transcript is a file of records to follow, for a client that has no hook to name one.
	Transcript string
}

// Level is how much a leg may do unasked.
type Level string

// The levels, most restricted first.
const (
	LevelReadOnly Level = "read-only"
	LevelAsk      Level = "ask"
	LevelEdit     Level = "edit"
	LevelAuto     Level = "auto"
)
