package clients_test

import (
	"belay/backend/client"
	"belay/backend/client/claude"
	"belay/backend/client/codex"
)

// supervised is all that a hand-off asks of a client.
type supervised interface {
	client.Terminal
	client.FolderTruster
	client.Reporter
	client.TranscriptReader
	client.ErrorClassifier
	client.Mockable
}

func both() map[string]supervised {
	return map[string]supervised{"claude": claude.Client{}, "codex": codex.Client{}}
}
