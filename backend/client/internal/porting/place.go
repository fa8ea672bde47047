package porting

import (
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// PlaceRules puts the rules and the identity in a region each of a client's global Markdown file.
func PlaceRules(port *portable.Port, harness portable.Harness, path string) {
	place := func(component portable.Component, text string) {
		if name := string(component); text != "" {
			port.Place(component, managed.Piece{Kind: managed.TextRegion, Path: path, Key: []string{name}, Content: text + "\n"}, name)
		}
	}
	place(portable.Rules, harness.Rules)
	place(portable.Identity, harness.Identity)
}
