package agy

import (
	"cmp"
	"path/filepath"
	"strings"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// permissions writes the restrictions on how a command starts. It writes no allow, since none can be shown to be no wider.
func (p *port) permissions() {
	path := filepath.Join(Client{}.Home(p.request.Login), "settings.json")
	for _, permission := range p.request.Harness.Permissions {
		item := permission.Decision + " " + permission.Rule
		tool, pattern := porting.SplitRule(permission.Rule)
		prefix := strings.TrimSuffix(strings.TrimSuffix(pattern, ":*"), " *")
		switch {
		case permission.Decision == "allow":
			p.Note(portable.Dropped, portable.Permissions, item, "agy may allow more by it, and that cannot be checked")
		case tool != "Bash" || strings.ContainsAny(prefix, "*()") || strings.HasPrefix(prefix, "regex:"):
			p.Note(portable.Loosened, portable.Permissions, item, "only a rule on the first words of a shell command is carried to agy")
		default:
			rule := porting.JSON("command(" + cmp.Or(prefix, "*") + ")")
			p.Place(portable.Permissions,
				managed.Piece{Kind: managed.JSONItem, Path: path, Key: []string{"permissions", permission.Decision}, Content: rule}, item)
		}
	}
}
