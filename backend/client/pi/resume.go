package pi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/homes"
	"belay/backend/client/internal/shelf"
)

// unsavedSuffix ends the name of the file in which the extension keeps a first prompt.
const unsavedSuffix = ".unsaved.jsonl"

// Carry implements client.Resumer. Pi resumes by path, so a session kept outside a home stays where it is.
func (Client) Carry(conversation client.ConversationSeen, to client.Login) (client.ConversationSeen, error) {
	from := conversation.Transcript
	if strings.HasSuffix(from, unsavedSuffix) {
		return client.ConversationSeen{}, errors.New("the conversation was never saved: Pi had not finished its first reply")
	}
	if err := shelf.CheckName(conversation.ID); err != nil {
		return client.ConversationSeen{}, err
	}
	_, err := os.Stat(from)
	if project := filepath.Dir(from); err == nil && filepath.Base(filepath.Dir(project)) == "sessions" {
		conversation.Transcript = filepath.Join(agentDir(to), "sessions", filepath.Base(project), filepath.Base(from))
		err = homes.CarryTranscript(from, conversation.Transcript)
	}
	if err != nil {
		return client.ConversationSeen{}, fmt.Errorf("carry Pi's conversation: %w", err)
	}
	return conversation, nil
}

func conversationFlags() []string {
	return strings.Fields("-c --continue -r --resume --session --fork --no-session")
}

// LastingArgs implements client.Resumer. A list of tools lasts, since it only ever takes powers away.
func (Client) LastingArgs(args []string) []string {
	return parse(args).Flags().Without(conversationFlags()...).Without("--model", "--provider", "--api-key").Words()
}

// KeepsFolder implements client.Resumer.
func (Client) KeepsFolder(args []string) bool {
	return parse(args).Has("-c", "--continue", "-r", "--resume", "--session", "--fork")
}
