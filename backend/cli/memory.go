package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/git"
)

const (
	roomFlagHelp = "the room (default: that of this folder's repository)"
	maxCuration  = 1 << 20
)

func (a *app) memoryCommand() *cobra.Command {
	return parent("memory", "Keep the lessons that a room's agents share",
		a.memoryOnCommand(),
		a.inRoom("off", "Stop using a room's memory, and keep what is stored", 0, 0, func(ctx context.Context, room string, _ []string) error {
			return a.reportMemory(a.api().MemoryOff(ctx, room))
		}),
		a.memoryStatusCommand(), a.rememberCommand(), a.recallCommand(), a.entriesCommand(),
		a.simple("show ID", "Show an entry with its history, or a fragment", 1, 1, a.showMemoryItem),
		a.fragmentsCommand(),
		a.inRoom("runs", "List the curations, with their cost", 0, 0, a.listMemoryRuns),
		a.curateCommand(), a.applyCommand(),
		a.simple("erase ID", "Erase a fragment, or an entry with its versions and sources, for good", 1, 1, a.eraseMemoryItem),
	)
}

type roomAction func(ctx context.Context, room string, args []string) error

// inRoom is a command about one room's memory.
func (a *app) inRoom(use, short string, least, most int, do roomAction) *cobra.Command {
	return a.inCallersRoom(use, short, least, most, func(ctx context.Context, room string, args []string) error {
		if err := ownerOnly(); err != nil {
			return err
		}
		return do(ctx, room, args)
	})
}

// inCallersRoom is inRoom for what an agent may do too. It need name no room, since the daemon knows its own.
func (a *app) inCallersRoom(use, short string, least, most int, do roomAction) *cobra.Command {
	var room string
	cmd := a.simple(use, short, least, most, func(ctx context.Context, args []string) (err error) {
		if !local.InsideAgent() {
			if room, err = a.memoryRoom(ctx, room); err != nil {
				return err
			}
		}
		return do(ctx, room, args)
	})
	cmd.Flags().StringVar(&room, "room", "", roomFlagHelp)
	return cmd
}

// memoryRoom is the room that was named, or that of this folder's repository.
func (a *app) memoryRoom(ctx context.Context, named string) (string, error) {
	if named != "" {
		return named, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	memories, err := a.api().Memories(ctx)
	if err != nil {
		return "", err
	}
	repo := git.Repository(dir)
	for _, each := range memories {
		if wire.Or(each.Repo, "") == repo {
			return each.Room, nil
		}
	}
	return "", fault.New(fault.Refused, "%s has no memory; turn it on with `belay memory on`, or name a room with --room", shortPath(repo))
}

func (a *app) memoryOnCommand() *cobra.Command {
	var in wire.MemorySwitch
	cmd := a.simple("on", "Turn on the memory of this repository's room, with a curator", 0, 0, func(ctx context.Context, _ []string) (err error) {
		if in.Dir, err = os.Getwd(); err != nil {
			return err
		}
		return a.reportMemory(a.api().MemoryOn(ctx, in))
	})
	cmd.Flags().StringVar(&in.Room, "room", "", roomFlagHelp)
	cmd.Flags().StringVar(&in.Curator, "curator", "", "the member in whose name it is curated (default: one made for it)")
	return cmd
}

func (a *app) rememberCommand() *cobra.Command {
	var in wire.Lesson
	cmd := a.inCallersRoom("remember TEXT...", "Save a lesson for the curator to review", 1, -1, func(ctx context.Context, room string, args []string) error {
		in.Room, in.Text = room, strings.Join(args, " ")
		saved, err := a.api().Remember(ctx, in)
		if err != nil {
			return err
		}
		return a.report(saved, func() { say("Fragment %d in %s is %s. %s", saved.ID, saved.Room, saved.State, fragmentOutcome(saved)) })
	})
	cmd.Example = `  belay memory remember --kind fix --evidence "db/pool.go:41" "database is locked: open the pool with one writer"`
	cmd.Flags().StringVar(&in.Kind, "kind", wire.Gotcha, "gotcha (a trap), fix (what solved a problem) or procedure (steps)")
	cmd.Flags().StringVar(&in.Evidence, "evidence", "", "a commit, a test, a file and line, or an error string (required)")
	cmd.Flags().Int64Var(&in.About, "about", 0, "the entry or pending fragment that this corrects")
	cmd.Flags().StringVar(&in.RequestID, "request-id", "", "any text; a retry with the same one saves nothing new")
	return cmd
}

func (a *app) applyCommand() *cobra.Command {
	cmd := a.inRoom("apply [FILE]", "Curate by hand, with operations in JSON from a file or standard input", 0, 1, a.applyCuration)
	cmd.Example = `  echo '[{"op": "add", "kind": "gotcha", "title": "CONDITION -> ACTION", "text": "DETAILS", "sources": [1]},
         {"op": "refuse", "fragment": 2, "reason": "The README says it"}]' | belay memory apply`
	return cmd
}

func (a *app) applyCuration(ctx context.Context, room string, args []string) error {
	text, err := readInput(cmp.Or(strings.Join(args, ""), "-"), maxCuration, files.Text, fmt.Sprintf("%d MiB of operations; split them", maxCuration>>20))
	if err != nil {
		return err
	}
	now, err := a.api().Memory(ctx, room)
	if err != nil {
		return err
	}
	curation, err := readCuration(text, now.Revision)
	if err != nil {
		return err
	}
	applied, err := a.api().ApplyCuration(ctx, room, curation)
	if err != nil {
		return err
	}
	return a.report(applied, func() {
		if say("Curated %s: %s.", applied.Room, applied.Changes); len(applied.Changes.Added) > 0 {
			say("New entries: %s.", idList(applied.Changes.Added))
		}
	})
}

// readCuration takes a list of operations, or an object that has them. One that names no revision gets the current one.
func readCuration(text []byte, revision int64) (wire.Curation, error) {
	curation := wire.Curation{Revision: revision, Operations: []wire.MemoryOperation{}}
	text = bytes.TrimSpace(text)
	var into any = &curation
	if bytes.HasPrefix(text, []byte("[")) {
		into = &curation.Operations
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil && decoder.InputOffset() < int64(len(text)) {
		err = fmt.Errorf("more follows byte %d", decoder.InputOffset())
	}
	if err != nil {
		return curation, fault.New(fault.Usage, "this is not one JSON list of operations (%w); `belay memory apply --help` shows one", err)
	}
	return curation, nil
}

func memoryID(text string) (int64, error) {
	id, err := strconv.ParseInt(strings.Trim(text, "#[] "), 10, 64)
	if err != nil {
		return 0, fault.New(fault.Usage, "%.40q is not an id; `belay memory ls` and `belay memory fragments` list them", text)
	}
	return id, nil
}

func (a *app) eraseMemoryItem(ctx context.Context, args []string) error {
	id, err := memoryID(args[0])
	if err != nil {
		return err
	}
	erased, err := a.api().EraseMemory(ctx, id)
	if err != nil {
		return err
	}
	return a.report(erased, func() {
		say("Erased. Entries: %s. Fragments: %s.", cmp.Or(idList(erased.Entries), "none"), cmp.Or(idList(erased.Fragments), "none"))
		if len(erased.Derived) > 0 {
			say("Entries written from it keep their own text: %s. Read each with `belay memory show ID`.", idList(erased.Derived))
		}
	})
}
