package client

import "belay/backend/environ"

// Joiner is a client that can join the team when Belay did not start it. Its methods are pure.
type Joiner interface {
	Client
	Reporter
	// Conversation is the id that the client gave to a process that it started, or "".
	Conversation(env environ.Env) string
	// JoinSettings are the hooks and the status line that report with a credential file.
	JoinSettings(belay, credential string) any
	// Rejoin resumes a conversation on env's login with an MCP server as its channel. An entry with no value is to be unset.
	Rejoin(env environ.Env, conversation, mcpFile, server string) Launch
	// ReadVisit takes what a hook or the status line was given.
	ReadVisit(payload []byte) Visit
	// MailAnswer is what a hook prints to hand text to the model.
	MailAnswer(payload []byte, text string) []byte
}

// Visit is what a report says besides its facts.
type Visit struct {
	Conversation, Effort string
	// Failed is set when a turn ends in an error, and TakesMail when the hook's answer reaches the main conversation.
	Failed, TakesMail bool
}
