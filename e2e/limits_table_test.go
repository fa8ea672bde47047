package e2e

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"belay/backend/config"
)

// statedLimit is a row of docs/limits.md. Its figures are in bytes, where they have a unit of size.
type statedLimit struct {
	figures []int
	setting string
}

func statedLimits(t *testing.T) map[string]statedLimit {
	t.Helper()
	page, err := os.ReadFile("../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	figure := regexp.MustCompile(`(\d+)( [KMG]iB)?`)
	units := map[string]int{"": 1, " KiB": 1 << 10, " MiB": 1 << 20, " GiB": 1 << 30}
	rows := map[string]statedLimit{}
	for line := range strings.Lines(string(page)) {
		if cells := strings.Split(line, "|"); len(cells) == 6 {
			row := statedLimit{setting: strings.Trim(cells[4], " `")}
			for _, match := range figure.FindAllStringSubmatch(strings.ReplaceAll(cells[2], ",", ""), -1) {
				number, _ := strconv.Atoi(match[1])
				row.figures = append(row.figures, number*units[match[2]])
			}
			if row.figures != nil {
				rows[strings.TrimSpace(cells[1])] = row
			}
		}
	}
	return rows
}

// constantsOf names, under backend/, the constants behind each limit that its own package tests, in the row's order.
var constantsOf = map[string]string{
	"A command line on Windows":                          "cmdline.Limit",
	"Keys typed in one call":                             "terminal.MaxWrite",
	"Keys waiting while a message is typed":              "terminal.maxHeld",
	"Output that a viewer has not read":                  "terminal.maxBacklog",
	"One hook or status line":                            "terminal.MaxPayload",
	"Hooks and status lines kept while no daemon runs":   "terminal.journalLimit",
	"The end of an error text in which a wall is sought": "client/internal/errtext.textLimit",
	"A bundle": "handoff/bundle.MaxSize",
	"A bundle's parts": "handoff/bundle.taskSize handoff/bundle.instructionsSize handoff/bundle.draftSize handoff/bundle.notesSize " +
		"handoff/bundle.gitPartSize client.RecentTurns handoff/bundle.turnSize",
	"The state that an agent saves for `belay reset`": "handoff.maxStateSize",
	"Messages waiting for one agent":                  "mail.maxHeld",
	"A message that a hook hands over during a turn":  "mail.maxByHook",
	"The time that a condition runs":                  "schedule.conditionTime",
	"A cron task's output":                            "schedule.maxOutput schedule.keptOutput",
	"A team message that is typed in whole":           "team.maxInline",
	"An image that is shown as it is":                 "team/attachment.inlineBytes team/attachment.inlineSide",
	"All attachments together":                        "team.attachmentSpace",
	"Pending fragments in a room":                     "memory.maxPending",
	"What an entry keeps":                             "memory.maxEvidence memory.maxSources",
	"Operations in one run":                           "memory.maxOperations",
	"Entries in a room for `curate --review`":         "memory/curator.maxReviewed",
	"What a curator reads of a room":                  "memory.maxSnapshot",
	"A search of memory":                              "memory.maxResults memory.queryEdge",
	"Rule lines loaded at a start":                    "rules.MaxParts rules.PartSize",
	"Tries to land on a trunk that keeps moving":      "land.maxTries",
	"A diff":                        "changes.mostFiles changes.mostFileBytes changes.mostBytes",
	"Files named in an overlap":     "changes.mostNamed",
	"Untracked files in a checkout": "changes.mostUntrackedFiles changes.mostUntrackedBytes",
	"Checkouts whose files `belay worktrees` counts":          "worktree.mostCounted worktree.roundLimit",
	"`.worktreeinclude`":                                      "worktree.maxIncludeSize",
	"A file counted by `repo stats`":                          "codestats.largestFile",
	"Placeholders in one prompt":                              "card/pipeline.maxPlaceholders",
	"A mirror's command table":                                "card/mirror.maxTableSize",
	"A mirror's command":                                      "card/mirror.timeLimit",
	"Legs at one station":                                     "card.maxLegs",
	"A headless leg's output":                                 "headless.outputLimit",
	"A headless leg's log":                                    "headless.logLimit headless.entryLimit",
	"A plan or review that a leg wrote":                       "card.maxArtifact",
	"A prompt passed as an argument":                          "client/custom.argumentLimit",
	"The end of the output in which a result is sought":       "headless.wholeLimit",
	"A transcript's line":                                     "history/stores.MaxRecord",
	"A transcript line's nesting":                             "foreign.maxRecordDepth",
	"A message in the search index":                           "history.maxMessage",
	"One part":                                                "conversation.mostCharacters",
	"Keys in any TOML file, with each part of a dotted key":   "foreign.maxKeys",
	"One TOML key, with those of the inline tables around it": "foreign.maxKeySize",
	"What a harness holds":                                    "harness.maxHooks harness.maxServers harness.maxPermissions",
	"An error that a command prints":                          "cli.maxError",
	"Any other file that is read whole":                       "files.maxSize",
	"The rules with their imports, or one prompt":             "client/internal/porting.maxText",
	"Imports within imports":                                  "client/internal/porting.maxImportDepth",
	"A folder of prompts":                                     "client/internal/porting.maxDocuments client/internal/porting.maxFolderText",
	"Folders within a folder of prompts":                      "client/internal/porting.maxFolderDepth",
	"A client's file that the harness reads or edits":         "managed.maxFileSize",
	"The nesting of a JSON file that the harness edits":       "foreign.maxSettingsDepth",
	"The port policy":                                         "harness/vet.maxPolicy",
	"Deliveries to one target":                                "notify.perMinute",
	"One delivery":                                            "notify.timeLimit notify.maxTries",
	"A message on a terminal's WebSocket":                     "api.maxPaste",
	"Connections on which nobody has been let in":             "share.mostStrangers",
	"Browsers signed in as one person":                        "share.mostBrowsers",
	"A certificate's or a key's file":                         "share.largestPEM",
}

// constantValue evaluates a constant that is written in numbers. A duration is in seconds.
func constantValue(t *testing.T, qualified string) int {
	t.Helper()
	pkg, name, _ := strings.Cut(qualified, ".")
	sources, _ := filepath.Glob(filepath.Join("../backend", pkg, "*.go"))
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, is := node.(*ast.ValueSpec); is && spec.Names[0].Name == name && spec.Values != nil {
				expression := strings.NewReplacer("time.Second", "1", "time.Minute", "60").Replace(types.ExprString(spec.Values[0]))
				result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
				if err != nil {
					t.Fatalf("%s: %v", qualified, err)
				}
				value, _ := constant.Int64Val(result.Value)
				return int(value)
			}
		}
	}
	t.Errorf("there is no constant %s", qualified)
	return 0
}

func defaultOf(t *testing.T, setting string) int {
	t.Helper()
	value, err := config.Source{}.Get(config.Settings{}, setting)
	number, is := value.(int64)
	if err != nil || !is {
		t.Fatalf("%s is %v, %v", setting, value, err)
	}
	return int(number)
}

// The board's limits are in TypeScript, and its own tests hold them.
func TestEveryStatedLimitIsTheOneInTheCode(t *testing.T) {
	t.Parallel()
	rows, probes := statedLimits(t), limited{}.probes()
	for what, row := range rows {
		var inCode []int
		for name := range strings.FieldsSeq(constantsOf[what]) {
			inCode = append(inCode, constantValue(t, name))
		}
		if row.setting != "" {
			inCode = append(inCode, defaultOf(t, row.setting))
		}
		if _, tried := probes[what]; !tried && !strings.Contains(what, "the board") && !slices.Equal(inCode, row.figures) {
			t.Errorf("%s: the page says %v, and the code %v", what, row.figures, inCode)
		}
	}
	for what := range constantsOf {
		if rows[what].figures == nil {
			t.Errorf("the page has no row for %s", what)
		}
	}
}
