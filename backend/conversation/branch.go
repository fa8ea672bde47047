package conversation

import (
	"slices"
	"strconv"
	"time"

	"belay/backend/foreign"
	"belay/backend/store"
)

// outline is the visible nodes of a snapshot, and the ways through them.
type outline struct {
	nodes []node
	// For each node: its latest version, the nearest visible one from it upwards, and the first of its line. A node's
	// first child is of its line, so a branch keeps its id as it grows.
	version, shown, line []int32
	childless            []bool
}

func outlineOf(nodes []node) outline {
	count := len(nodes)
	o := outline{nodes, make([]int32, count), make([]int32, count), make([]int32, count), make([]bool, count)}
	for i, n := range nodes {
		if o.version[i] = int32(i); n.is(revision) && n.is(visible) {
			o.version[n.parent] = int32(i)
		}
	}
	o.childless[0] = true
	for i := int32(1); i < int32(count); i++ {
		above := o.shown[nodes[i].parent]
		if o.shown[i] = above; nodes[i].is(revision) || !o.node(i).is(visible) {
			continue
		}
		if o.line[i] = i; o.childless[above] {
			o.line[i] = o.line[above]
		}
		o.shown[i], o.childless[i], o.childless[above] = i, true, false
	}
	return o
}

func (o outline) node(i int32) node { return o.nodes[o.version[i]] }

func (o outline) above(i int32) int32 { return o.shown[o.nodes[i].parent] }

// head is the end of the default branch, which after a rewind is in the middle of another.
func (o outline) head() int32 { return o.shown[o.nodes[len(o.nodes)-1].head] }

// ends are those of all branches: the default one's, and then the latest first.
func (o outline) ends() []int32 {
	ends := []int32{o.head()}
	for i, end := range slices.Backward(o.childless) {
		if end && int32(i) != ends[0] {
			ends = append(ends, int32(i))
		}
	}
	return ends
}

func (o outline) idOf(end int32) string {
	if !o.childless[end] {
		return "to-" + strconv.Itoa(int(end))
	}
	return strconv.Itoa(int(o.line[end]))
}

// path is the nodes of a branch, in order.
func (o outline) path(end int32) (path []int32) {
	for i := end; i != 0; i = o.above(i) {
		path = append(path, i)
	}
	slices.Reverse(path)
	return path
}

func timeOf(milliseconds int64) *time.Time {
	return store.At(foreign.Milliseconds(milliseconds)).OrNil()
}
