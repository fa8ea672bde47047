package client

import "context"

// MultiLogin is a client that can have more homes than its default one.
type MultiLogin interface {
	// HomeEnv lists the KEY=VALUE entries that make dir the client's home.
	HomeEnv(dir string) []string
	// CredentialVars are the variables that would sign a process in whatever its home. A named login drops them.
	CredentialVars() []string
	// ShareHome makes dir a home with the settings, skills and hooks of the default login, and none of its
	// credentials or conversations. It is called again before each launch, and keeps what the login has made its own.
	ShareHome(defaultLogin Login, dir string) error
	// SignInArgs run the client's own sign-in.
	SignInArgs() []string
}

// Resumer is a client that can carry on a conversation from its arguments.
type Resumer interface {
	// Carry makes a conversation resumable under a login, and returns it as that login knows it. It copies the files
	// if they are in another login's home, replacing an older copy, and fails if they are gone.
	Carry(conversation ConversationSeen, to Login) (ConversationSeen, error)
	// LastingArgs are those of a user's arguments that still apply when the conversation is resumed: not the prompt,
	// the choice of a conversation, the model or the permission mode.
	LastingArgs(args []string) []string
	// KeepsFolder reports whether the arguments resume a conversation or pick a folder, and so forbid a move to a worktree.
	KeepsFolder(args []string) bool
}

// UsageProber is a client that can be asked for a login's windows, with no prompt and no call of a model.
type UsageProber interface {
	ProbeUsage(ctx context.Context, login Login) ([]Window, error)
}
