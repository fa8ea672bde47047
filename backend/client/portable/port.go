package portable

import (
	"fmt"

	"belay/backend/client"
	"belay/backend/managed"
)

// Destination is a client that can take a harness.
type Destination interface {
	// Holds lists the components that it has a place for.
	Holds() []Component
	// Port says what a login's home needs in order to hold the harness. It writes nothing, and is deterministic.
	Port(PortRequest) Port
}

// PortRequest is a harness that has no secret and no unsafe name left in it, and where it is to go.
type PortRequest struct {
	Harness Harness
	Login   client.Login
	Disk    Disk
	// Belay is the program that runs the hook shim.
	Belay string
	// Ladder is the owner's model and effort for a tier. It wins over the client's own.
	Ladder map[string][]string
}

// Port is what a destination would hold, and what it would not.
type Port struct {
	Placements []Placement
	Notes      []Note
}

// Place adds a piece that carries some items of a component.
func (p *Port) Place(component Component, piece managed.Piece, items ...string) {
	p.Placements = append(p.Placements, Placement{Component: component, Items: items, Piece: piece})
}

// PlaceFile is Place for a whole file.
func (p *Port) PlaceFile(component Component, path, text string, items ...string) {
	p.Place(component, managed.Piece{Kind: managed.File, Path: path, Content: text}, items...)
}

// Note adds a note.
func (p *Port) Note(kind NoteKind, component Component, item, format string, args ...any) {
	p.Notes = append(p.Notes, Note{Kind: kind, Component: component, Item: item, Reason: fmt.Sprintf(format, args...)})
}

// Placement is a piece, with the items of the harness that it carries.
type Placement struct {
	Component Component
	Items     []string
	Piece     managed.Piece
}

// Note is something that a person should know of one item, or of a whole component if Item is empty.
type Note struct {
	Kind      NoteKind  `json:"kind"`
	Component Component `json:"component"`
	Item      string    `json:"item"`
	Reason    string    `json:"reason"`
}

// NoteKind is how much a note matters.
type NoteKind string

// The kinds of note.
const (
	// Remark is about an item that travels, or that the destination has already.
	Remark NoteKind = "note"
	// Excluded is the owner's own choice.
	Excluded NoteKind = "excluded"
	// Dropped makes a destination partial.
	Dropped NoteKind = "dropped"
	// Loosened is a drop that leaves the destination less restricted than the source, so it needs a person.
	Loosened NoteKind = "loosened"
	// Failed is a file that cannot be read, so it needs a person.
	Failed NoteKind = "error"
)
