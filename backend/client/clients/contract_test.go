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
	client.Resumer
	client.MultiLogin
	client.HookAnswerer
	client.UsageProber
}

func both() map[string]supervised {
	return map[string]supervised{"claude": claude.Client{}, "codex": codex.Client{}}
}

// all picks the facts of one kind.
func all[F client.Fact](facts []client.Fact) (found []F) {
	for _, fact := range facts {
		if match, ok := fact.(F); ok {
			found = append(found, match)
		}
	}
	return found
}

func last[F client.Fact](facts []client.Fact) (fact F, ok bool) {
	if found := all[F](facts); len(found) > 0 {
		return found[len(found)-1], true
	}
	return fact, false
}
