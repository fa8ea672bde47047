package conversation

import (
	"bytes"
	"cmp"
	"context"
	"hash/crc32"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belay/backend/client"
	"belay/backend/foreign"
	"belay/backend/history/stores"
)

// node is where an entry is in the file and in the tree. Node 0 is the root, and a parent comes before its children.
type node struct {
	offset int64
	// at is in Unix milliseconds, and that of the node before where the record has none.
	at     int64
	length int32
	sum    uint32
	// parent is, in a revision, the node that it is a new version of.
	parent int32
	// head is the end of the default branch once this node has been added.
	head  int32
	flags flags
}

type flags uint8

const (
	visible flags = 1 << iota
	asks
	dated
	continues
	revision
	malformed
	oversized
)

func (n node) is(flag flags) bool { return n.flags&flag != 0 }

// tree links entries as they are read. Its nodes never change, so a snapshot is a start of them.
type tree struct {
	nodes []node
	// end is the offset after the last whole record.
	end int64
	dir string

	entry func([]byte) client.Entry
	seed  maphash.Seed
	named map[uint64]int32
	links []link
}

type link struct {
	// turn is the node of the prompt that this one is under, and last in such a node is the end of its turn.
	turn, last int32
	// aside is a child with no id, such as a malformed line. Nothing can name it, so it stands in for this node.
	aside int32
}

func newTree(f *file) *tree {
	return &tree{nodes: []node{{}}, links: []link{{}}, entry: f.narrator.Entries(), seed: maphash.MakeSeed(), named: map[uint64]int32{}}
}

func (t *tree) read(ctx context.Context, f *file) (err error) {
	if f.Whole {
		return t.readDocument(f)
	}
	t.end, err = stores.Records(f, t.end, f.size, func(record []byte, next int64) bool {
		t.add(f, record, next)
		t.end = next
		return ctx.Err() == nil
	})
	return cmp.Or(err, ctx.Err())
}

func (t *tree) readDocument(f *file) error {
	if t.end > 0 {
		return nil
	}
	document, err := stores.Document(f, f.size)
	if err == nil && (f.size > stores.MaxRecord || isObject(document)) {
		t.add(f, document, f.size)
		t.end = f.size
	}
	return err
}

func isObject(record []byte) bool {
	return bytes.HasPrefix(record, []byte("{")) && foreign.ValidBytes(record)
}

// add takes a record whose line ends at next. It is nil if it is too long to read.
func (t *tree) add(f *file, record []byte, next int64) {
	offset := endOfText(f, record, next) - int64(len(record))
	switch {
	case record == nil:
		t.attach(client.Entry{}, node{flags: visible | oversized})
	case !isObject(record):
		t.attach(client.Entry{}, node{offset: offset, length: int32(len(record)), sum: crc32.ChecksumIEEE(record), flags: visible | malformed})
	default:
		t.addEntry(record, offset)
	}
}

// endOfText steps back from a line's end over the white space that was trimmed from its record.
func endOfText(f *file, record []byte, next int64) int64 {
	for size := int64(16); ; size *= 16 {
		tail := make([]byte, min(size, next))
		n, _ := f.ReadAt(tail, next-int64(len(tail))) // A file that has changed fails the record's checksum.
		if text := len(bytes.TrimRightFunc(tail[:n], unicode.IsSpace)); record == nil || text > utf8.UTFMax || size >= next {
			return next - int64(len(tail)-text)
		}
	}
}

func (t *tree) addEntry(record []byte, offset int64) {
	e := t.entry(record)
	n := node{offset: offset, length: int32(len(record))}
	if len(e.Blocks) > 0 {
		n.flags, n.sum = visible, crc32.ChecksumIEEE(record)
	}
	if slices.ContainsFunc(e.Blocks, func(b client.Block) bool { return b.Role == client.RoleUser }) {
		n.flags |= asks
	}
	if e.Continues {
		n.flags |= continues
	}
	if t.dir == "" {
		t.dir = strings.Clone(e.Dir)
	}
	if n.is(visible) || e.ID != "" || e.Rewind != "" {
		t.attach(e, n)
	}
	for _, span := range e.Holds {
		t.addEntry(record[span[0]:span[1]], offset+int64(span[0]))
	}
}

func (t *tree) find(id string) (int32, bool) {
	found, known := t.named[maphash.String(t.seed, id)]
	return found, known
}

func (t *tree) attach(e client.Entry, n node) {
	own, latest := int32(len(t.nodes)), t.nodes[len(t.nodes)-1]
	if n.at = latest.at; !e.At.IsZero() {
		n.at, n.flags = e.At.UnixMilli(), n.flags|dated
	}
	t.links = append(t.links, link{last: own})
	if earlier, seen := t.find(e.ID); seen {
		n.parent, n.head, n.flags = earlier, latest.head, n.flags|revision
		t.nodes = append(t.nodes, n)
		return
	}
	n.parent, n.head = t.parentOf(e, latest.head), own
	if e.ID != "" { // Only now, or it could be its own parent.
		t.named[maphash.String(t.seed, e.ID)] = own
	}
	if e.Loose && !n.is(visible) && n.parent != latest.head { // A hook that ends late does not choose the branch.
		n.head = latest.head
	}
	if t.links[own].turn = own; !e.Prompt {
		turn := t.links[n.parent].turn
		t.links[own].turn, t.links[turn].last = turn, own
	}
	if e.ID == "" && e.Rewind == "" {
		t.links[n.parent].aside = own
	}
	t.nodes = append(t.nodes, n)
}

func (t *tree) parentOf(e client.Entry, head int32) int32 {
	if taken, known := t.find(e.Rewind); known {
		return t.nodes[taken].parent
	}
	parent, known := t.find(e.Parent)
	if !known && e.Parent != client.Root {
		return head
	} else if e.Loose {
		return t.links[t.links[parent].turn].last
	}
	for t.links[parent].aside != 0 {
		parent = t.links[parent].aside
	}
	return parent
}
