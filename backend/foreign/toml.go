package foreign

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	// maxKeys counts each part of a dotted key. The decoder compares each with all before it.
	maxKeys = 20_000
	// maxKeySize includes the keys of the inline tables around one, and so bounds their depth.
	maxKeySize = 4 << 10
)

// DecodeTOML is toml.Unmarshal for a document whose keys are neither too many nor too long.
func DecodeTOML(text []byte, into any) error {
	var parser unstable.Parser
	parser.Reset(text)
	for keys := 0; parser.NextExpression(); { // The decoder words any mistake.
		count, longest := measure(parser.Expression())
		if keys += count; longest > maxKeySize {
			return fmt.Errorf("a key is longer than %d KiB", maxKeySize>>10)
		} else if keys > maxKeys {
			return fmt.Errorf("it has more than %d keys", maxKeys)
		}
	}
	return toml.Unmarshal(text, into)
}

// measure counts the keys in a node, and finds the length of the longest, with a dot after each part.
func measure(node *unstable.Node) (count, longest int) {
	own := 0
	for children := node.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.Key {
			count, own = count+1, own+len(child.Data)+1
		} else {
			inner, length := measure(child)
			count, longest = count+inner, max(longest, length)
		}
	}
	return count, own + longest
}
