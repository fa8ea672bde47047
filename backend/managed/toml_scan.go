package managed

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"belay/backend/foreign"
)

// section is a run of whole lines of TOML: one comment, a table, or keys with no header of their own. An element of an
// array of tables includes its sub-tables.
type section struct {
	// lead is the blank lines before it.
	lead, text string
	comment    bool
	header     []string
	array      bool
	// canonical tells an element of an array from the others.
	canonical string
	// region is the one that it lies in, or is a marker of.
	region       string
	starts, ends bool
}

func (s section) isMarker() bool { return s.starts || s.ends }

// under reports whether s is a sub-table of parent.
func (s section) under(parent section) bool {
	return parent.header != nil && len(s.header) > len(parent.header) && slices.Equal(s.header[:len(parent.header)], parent.header)
}

// scanTOML splits valid TOML into sections, whose leads and texts add up to all of it.
func scanTOML(text string) (sections []section) {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	offset, open, openFrom := 0, -1, 0 // open is the section that further keys belong to.
	for parser.NextExpression() {
		next, lines := readExpression(text, parser.Expression())
		next.lead, offset = text[offset:lines.from], lines.to
		if open >= 0 && !next.comment && (next.header == nil || sections[open].array && next.under(sections[open])) {
			sections = sections[:open+1]
			sections[open].text = text[openFrom:lines.to]
			continue
		}
		sections = append(sections, next)
		if next.isMarker() {
			open = -1
		} else if !next.comment {
			open, openFrom = len(sections)-1, lines.from
		}
	}
	for i, s := range sections {
		if s.array {
			sections[i].canonical = canonicalTOML(s.text)
		}
	}
	assignRegions(sections)
	return append(sections, section{text: text[offset:]})
}

func readExpression(text string, node *unstable.Node) (s section, lines span) {
	raw := node.Raw
	if node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
		for keys := node.Key(); keys.Next(); {
			s.header, raw = append(s.header, string(keys.Node().Data)), keys.Node().Raw
		}
	}
	lines = span{strings.LastIndexByte(text[:raw.Offset], '\n') + 1, len(text)}
	last := int(raw.Offset+raw.Length) - 1
	if end := strings.IndexByte(text[last:], '\n'); end >= 0 {
		lines.to = last + end + 1
	}
	s.text, s.comment, s.array = text[lines.from:lines.to], node.Kind == unstable.Comment, node.Kind == unstable.ArrayTable
	if s.comment {
		s.region, s.starts = tomlComment.marker(strings.TrimSpace(s.text))
		s.ends = s.region != "" && !s.starts
	}
	return s, lines
}

// assignRegions names what lies between a pair of markers. Where a client has interleaved two regions, neither has any.
func assignRegions(sections []section) {
	last := -1
	for i, s := range sections {
		if !s.isMarker() {
			continue
		}
		if last >= 0 && s.ends && sections[last].starts && sections[last].region == s.region {
			for j := last; j < i; j++ {
				sections[j].region = s.region
			}
		}
		last = i
	}
}

func decodeTOML(text string) (tree map[string]any, err error) {
	err = foreign.DecodeTOML([]byte(toLF(text)), &tree)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(syntax.Error(), "toml: "))
	}
	return tree, err
}

// canonicalTOML ignores layout, order, comments, and whether a whole number has a decimal point.
func canonicalTOML(text string) string {
	if tree, err := decodeTOML(text); err == nil {
		if sorted, err := json.Marshal(tree); err == nil {
			return string(sorted)
		}
	}
	return toLF(text)
}

func sameTOML(a, b string) bool { return canonicalTOML(a) == canonicalTOML(b) }
