package agy

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
)

func conversationFlags() []string { return []string{"-c", "--continue", "--conversation"} }

// LastingArgs implements client.Resumer.
func (Client) LastingArgs(args []string) []string {
	once := strings.Fields(`-i --prompt-interactive --model --mode --dangerously-skip-permissions`)
	return parse(args).Flags().Without(once...).Without(conversationFlags()...).Words()
}

// Carry implements client.Resumer. There is one home, so nothing is copied, and each leg has a log of its own.
func (c Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	if err := shelf.CheckID(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	home := c.Home(to)
	if kept, _ := fs.Glob(os.DirFS(home), databases+"/"+conversation.ID+".*"); kept == nil && promptsOf(home, conversation.ID).Prompts == nil {
		return client.ConversationSeen{}, fmt.Errorf("find Antigravity CLI's conversation in %s: %w", home, fs.ErrNotExist)
	}
	return client.ConversationSeen{ID: conversation.ID}, nil
}

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	return parse(args).Has(conversationFlags()...)
}
