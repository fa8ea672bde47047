package foreign

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// The decoder compares each key with all before it. Each part of a dotted key counts as one.
const (
	maxKeys     = 30_000
	maxKeyParts = 200
)

// DecodeTOML is toml.Unmarshal for a document that does not have too many keys.
func DecodeTOML(text []byte, into any) error {
	var parser unstable.Parser
	parser.Reset(text)
	keys := 0
	var count func(node *unstable.Node) error
	count = func(node *unstable.Node) error {
		parts := 0
		for children := node.Children(); children.Next(); {
			if children.Node().Kind == unstable.Key {
				parts++
			} else if err := count(children.Node()); err != nil {
				return err
			}
		}
		if keys += parts; parts > maxKeyParts {
			return fmt.Errorf("a key has more than %d parts", maxKeyParts)
		} else if keys > maxKeys {
			return fmt.Errorf("it has more than %d keys", maxKeys)
		}
		return nil
	}
	for parser.NextExpression() { // The decoder words any mistake.
		if err := count(parser.Expression()); err != nil {
			return err
		}
	}
	return toml.Unmarshal(text, into)
}
