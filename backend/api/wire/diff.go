package wire

import (
	"fmt"
	"strings"
)

// Changes sums up a checkout's work since it left its base: commits, edits and untracked files.
type Changes struct {
	Files   int `json:"files" see:"all"`
	Added   int `json:"added" see:"all"`
	Removed int `json:"removed" see:"all"`
}

// Counted is Changes where they may be null.
type Counted struct {
	_ struct{} `nullable:"true"`
	Changes
}

func (c Changes) String() string {
	switch c.Files {
	case 0:
		return "no changes"
	case 1:
		return fmt.Sprintf("1 file +%d -%d", c.Added, c.Removed)
	}
	return fmt.Sprintf("%d files +%d -%d", c.Files, c.Added, c.Removed)
}

// Overlap is where an agent's work meets that of another live agent.
type Overlap struct {
	Agent     string   `json:"agent"`
	Shared    bool     `json:"shared" doc:"Both work in one checkout. Git cannot tell who changed what, so no files are named."`
	Files     []string `json:"files" nullable:"false" doc:"Up to 100 files that both have changed, those that conflict first."`
	Conflicts []string `json:"conflicts" nullable:"false" doc:"Those of the files that git could not merge."`
	More      int      `json:"more" doc:"How many more files both have changed. In the last shared entry of a crowded checkout, how many more agents share it."`
}

// String continues a sentence about the agent, and names a few of the files.
func (o Overlap) String() string {
	const few = 5
	verb, files := "overlaps", o.Files
	switch {
	case o.Shared && o.More > 0:
		return fmt.Sprintf("shares its checkout with %s and %d more", o.Agent, o.More)
	case o.Shared:
		return "shares its checkout with " + o.Agent
	case len(o.Conflicts) > 0:
		verb, files = "conflicts", o.Conflicts
	}
	named := files[:min(len(files), few)]
	text := fmt.Sprintf("%s with %s in %s", verb, o.Agent, strings.Join(named, ", "))
	if rest := len(o.Files) + o.More - len(named); rest > 0 {
		text += fmt.Sprintf(" (both changed %d more)", rest)
	}
	return text
}

// Diff is a checkout as it stands, against its base.
type Diff struct {
	Base    string     `json:"base" see:"all" doc:"The commit that it is compared with, or the empty tree before the first commit."`
	Changes Changes    `json:"changes" see:"all" doc:"Counts every file, listed or not."`
	Files   []DiffFile `json:"files" see:"all" nullable:"false" doc:"The first 3,000."`
}

// DiffFile is one changed file. In its texts a control character is shown as its symbol, such as ␛.
type DiffFile struct {
	Path    string  `json:"path" see:"all"`
	From    *string `json:"from" see:"all" doc:"Its path before a rename."`
	Status  string  `json:"status" see:"all" enum:"added,modified,deleted,renamed"`
	Mode    *string `json:"mode" see:"all" doc:"A change of mode, such as 100644 → 100755."`
	Binary  bool    `json:"binary" see:"all"`
	Added   int     `json:"added" see:"all"`
	Removed int     `json:"removed" see:"all"`
	Patch   string  `json:"patch" see:"all" doc:"Its unified hunks, with no header."`
	Cut     bool    `json:"cut" see:"all" doc:"The patch stops early: at 512 KiB for a file, or 4 MiB for all."`
}
