package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/backend/api/wire"
)

const (
	channelCapability = "claude/channel"
	// Later revisions have no way to send what was not asked for.
	lastChannelRevision = "2025-11-25"
	longestPause        = 10 * time.Second
)

// connected lends the SDK a connection that the channel writes to as well, since it sends no notification of another's.
type connected struct{ sdk.Connection }

func (c connected) Connect(context.Context) (sdk.Connection, error) { return c.Connection, nil }

// serveWithChannel also wakes the model, which has no terminal of Belay's to be typed into.
func (b Bridge) serveWithChannel(ctx context.Context, tools server, transport sdk.Transport) error {
	connection, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	listen := sync.OnceFunc(func() { go b.listen(ctx, connection) })
	return tools.build(sdk.ServerOptions{
		Capabilities:              &sdk.ServerCapabilities{Experimental: map[string]any{channelCapability: struct{}{}}},
		SupportedProtocolVersions: slices.DeleteFunc(sdk.SupportedProtocolVersions(), func(v string) bool { return v > lastChannelRevision }),
		InitializedHandler:        func(context.Context, *sdk.InitializedRequest) { listen() },
	}).Run(ctx, connected{connection})
}

// listen outlives a restart of the daemon, and ends once another conversation or bridge has the name.
func (b Bridge) listen(ctx context.Context, connection sdk.Connection) {
	push := func(notice wire.Notice) error {
		params, _ := json.Marshal(map[string]any{"content": notice.Content, "meta": map[string]string{"event": notice.Event}}) // Strings always encode.
		return connection.Write(ctx, &jsonrpc.Request{Method: "notifications/" + channelCapability, Params: params})
	}
	id, replaced := rand.Text(), errors.New("replaced")
	for pause := time.Duration(0); ; pause = min(2*pause+100*time.Millisecond, longestPause) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		err := b.Daemon.Channel(ctx, id, func(notice wire.Notice) error {
			if pause = 0; notice.Event == wire.NoticeReplaced {
				return replaced
			} else if notice.Content == "" {
				return nil
			}
			return push(notice)
		})
		if code, _, _ := strings.Cut(err.Error(), ":"); code == "runtime_conflict" || code == "stale_runtime" {
			_ = push(wire.Notice{Event: "refused", Content: "Belay: " + err.Error()}) // The next tool call says the same.
			return
		} else if errors.Is(err, replaced) {
			return
		}
	}
}
