package grok

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
	"belay/backend/client/internal/shelf"
)

// LastingArgs implements client.Resumer.
func (Client) LastingArgs(args []string) []string {
	once := []string{"-m", "--model", "--permission-mode", "--always-approve", "--yolo"}
	return parse(args).Flags().Without(slices.Concat(once, conversationFlags())...).Words()
}

// Carry implements client.Resumer. A conversation is the folder <home>/sessions/<folder>/<id>.
func (Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	if err := shelf.CheckID(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	if _, err := os.Stat(conversation.Transcript); err != nil {
		return client.ConversationSeen{}, fmt.Errorf("find Grok Build's conversation: %w", err)
	}
	from := filepath.Dir(conversation.Transcript)
	there := filepath.Join(homeDir(to), "sessions", filepath.Base(filepath.Dir(from)), filepath.Base(from))
	if homes.Same(from, there) {
		return client.ConversationSeen{ID: conversation.ID, Transcript: filepath.Join(from, transcriptName)}, nil
	}
	carried := client.ConversationSeen{ID: conversation.ID, Transcript: filepath.Join(there, transcriptName)}
	err := homes.CarryTranscript(conversation.Transcript, filepath.Join(there, filepath.Base(conversation.Transcript)))
	if err == nil {
		err = homes.Copy(from, there)
	}
	if err != nil {
		return client.ConversationSeen{}, fmt.Errorf("carry Grok Build's conversation to %s: %w", homeDir(to), err)
	}
	return carried, nil
}

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	return parse(args).Has("-c", "--continue", "-r", "--resume", "-w", "--worktree", "--cwd")
}
