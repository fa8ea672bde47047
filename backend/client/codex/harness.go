package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"belay/backend/client/internal/porting"
	"belay/backend/client/portable"
	"belay/backend/managed"
)

// maxQuietRules is the size of instructions above which Codex warns, by default.
const maxQuietRules = 32 << 10

// Holds implements portable.Destination.
func (Client) Holds() []portable.Component { return portable.Components() }

// porter collects what one home needs.
type porter struct {
	portable.PortRequest
	portable.Port
	home   string
	config harnessConfig
}

// Port implements portable.Destination.
func (Client) Port(request portable.PortRequest) portable.Port {
	p := porter{PortRequest: request, home: homeDir(request.Login)}
	var err error
	p.config, err = readHarnessConfig(p.Disk, p.home)
	p.rules()
	p.commands(p.skills())
	p.subagents()
	if err != nil {
		p.Note(portable.Failed, portable.Hooks, "", "%v", err)
		p.Note(portable.Failed, portable.Servers, "", "%v", err)
		p.permissions(nil)
		return p.Port
	}
	p.hooks()
	p.permissions(p.servers())
	return p.Port
}

func (p *porter) rules() {
	path := rulesFile(p.Disk, p.home)
	porting.PlaceRules(&p.Port, p.Harness, path)
	own, _ := p.Disk.Read(path)
	if limit := cmp.Or(p.config.MaxRules, maxQuietRules); len(own)+len(p.Harness.Rules)+len(p.Harness.Identity) > limit {
		p.Note(portable.Remark, portable.Rules, "", "Codex reads all of %s, but warns above %d bytes; raise its project_doc_max_bytes", path, limit)
	}
}

// rulesFile is the one that Codex reads: an override hides AGENTS.md, unless it is blank.
func rulesFile(disk portable.Disk, home string) string {
	override := filepath.Join(home, "AGENTS.override.md")
	if text, _ := disk.Read(override); strings.TrimSpace(text) != "" {
		return override
	}
	return filepath.Join(home, "AGENTS.md")
}

// placeTables adds a region to config.toml, unless Codex could then no longer load it.
func (p *porter) placeTables(component portable.Component, region, tables string, items ...string) error {
	if decodeTOML(p.config.path, p.config.text+"\n"+tables, &table{}) != nil {
		return fmt.Errorf("%s has its place in an inline table or array, to which nothing can be added; write that with [headers]", p.config.path)
	}
	p.Place(component, managed.Piece{Kind: managed.TOMLRegion, Path: p.config.path, Key: []string{region}, Content: tables}, items...)
	return nil
}

// keepOnly replaces all but ASCII letters, digits, the underscore and some marks.
func keepOnly(name, marks string, other rune) string {
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_"+marks, r)) {
			return r
		}
		return other
	}, name)
}

// fileName has no colon, which Windows forbids.
func fileName(name string) string { return strings.ReplaceAll(name, ":", "-") }

// readIfThere takes a missing file for an empty one.
func readIfThere(disk portable.Disk, path string) (string, error) {
	text, err := disk.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}
