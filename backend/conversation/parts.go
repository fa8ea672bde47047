package conversation

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/history/stores"
	"belay/backend/plain"
	"belay/backend/secret"
)

const (
	mostCharacters = 262144
	// A record of giantSize may take several pages, which is too often to read and scrub it.
	giantSize, giantStay = 1 << 20, 30 * time.Second
)

// giant keeps the blocks of the last long record for a while. Its lock lets one be in memory at a time.
type giant struct {
	sync.Mutex
	index  *index
	node   node
	blocks []client.Block
	expiry *time.Timer
}

// blocks reads a node's, scrubbed.
func (s *Service) blocks(snap snapshot, n node) (blocks []client.Block, err error) {
	if n.length < giantSize {
		return snap.scrubbed(n)
	}
	g := &s.giant
	g.Lock()
	defer g.Unlock()
	if g.expiry == nil {
		g.expiry = time.AfterFunc(giantStay, func() {
			g.Lock()
			defer g.Unlock()
			g.blocks = nil
		})
	}
	if g.expiry.Reset(giantStay); g.blocks == nil || g.index != snap.index || g.node != n {
		g.index, g.node, g.blocks = snap.index, n, nil
		g.blocks, err = snap.scrubbed(n)
	}
	return g.blocks, err
}

func (snap snapshot) scrubbed(n node) ([]client.Block, error) {
	blocks, err := snap.raw(n)
	for i := range blocks {
		blocks[i].Text = scrub(blocks[i].Text)
	}
	return blocks, err
}

func (snap snapshot) raw(n node) (blocks []client.Block, err error) {
	defer stores.Contain(&err)
	if n.is(oversized) {
		return []client.Block{marker("malformed", fmt.Sprintf("A record of over %d MiB is not shown.", stores.MaxRecord>>20))}, nil
	}
	record := make([]byte, n.length)
	if _, err := snap.ReadAt(record, n.offset); err != nil || crc32.ChecksumIEEE(record) != n.sum {
		snap.index.abandon(snap.epoch)
		return nil, errReplaced()
	} else if n.is(malformed) {
		return []client.Block{marker("malformed", "This line is not a record.\n\n"+string(record))}, nil
	}
	return snap.narrator.Entries()(record).Blocks, nil
}

func marker(kind, text string) client.Block {
	return client.Block{Role: client.RoleMarker, Marker: kind, Text: text}
}

// scrub also looks inside the strings of JSON, where an escaped quote or line feed would hide a secret's edge.
func scrub(text string) string {
	env := os.Environ()
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || !strings.Contains(text, `\`) {
		return secret.Scrub(text, env)
	}
	var clean strings.Builder
	done, start := 0, -1
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"' && start < 0:
			start = i
		case text[i] == '"':
			var value string
			if literal := text[start : i+1]; strings.Contains(literal, `\`) && json.Unmarshal([]byte(literal), &value) == nil {
				if scrubbed := secret.Scrub(value, env); scrubbed != value {
					encoded, _ := json.Marshal(scrubbed) // A string always encodes.
					clean.WriteString(text[done:start] + string(encoded))
					done = i + 1
				}
			}
			start = -1
		}
	}
	return secret.Scrub(clean.String()+text[done:], env)
}

// partsOf splits blocks that are too long. Each part is like the first but for what its block says.
func partsOf(blocks []client.Block, first wire.Part) (parts []wire.Part) {
	for _, block := range blocks {
		part := first
		part.Role, part.Failed, part.Marker = string(block.Role), block.Failed, wire.OrNil(block.Marker)
		part.Tool, part.Call = wire.OrNil(plain.Line(block.Tool, 200)), wire.OrNil(plain.Line(block.Call, 1000))
		part.Continues = first.Continues && parts == nil
		for rest, more := block.Text, true; more; more = rest != "" {
			cut := endOfPiece(rest)
			part.ID, part.Text, rest = fmt.Sprintf("%s.%d", first.ID, len(parts)), rest[:cut], rest[cut:]
			parts = append(parts, part)
			part.Continues = true
		}
	}
	return parts
}

func endOfPiece(text string) int {
	if count := 0; len(text) > mostCharacters {
		for i := range text {
			if count++; count > mostCharacters {
				return i
			}
		}
	}
	return len(text)
}
