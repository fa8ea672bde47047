package clients_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/screen"
)

// implementers are the registered clients that have an interface, by name.
func implementers[I any]() map[string]I {
	found := map[string]I{}
	for _, each := range clients.All() {
		if match, ok := each.(I); ok {
			found[each.Name()] = match
		}
	}
	return found
}

func TestEveryClientHasANameOfItsOwn(t *testing.T) {
	for _, c := range clients.All() {
		found, _ := clients.Named(c.Name())
		if found != c || !regexp.MustCompile(`^[a-z]+$`).MatchString(c.Name()) || c.Title() == "" || c.InstallHint() == "" {
			t.Errorf("%T is %q, %q, installed by %q", c, c.Name(), c.Title(), c.InstallHint())
		}
	}
}

func TestEveryTerminalKnowsWhenItIsInteractive(t *testing.T) {
	for name, c := range implementers[client.Terminal]() {
		if !c.Interactive(nil) || c.Interactive([]string{"--version"}) || c.Interactive([]string{"--help"}) {
			t.Errorf("%s is wrong about no arguments, --version or --help", name)
		}
	}
}

func TestEveryLaunchKeepsAPromptAsText(t *testing.T) {
	for name, c := range implementers[client.Terminal]() {
		for _, prompt := range []string{"--version", "-p x", "/quit", " /quit now", "!rm -r cart", "Fix the cart\n\n- and \"more\""} {
			request := launchRequest(t)
			request.Prompt = prompt
			launch, err := c.Launch(request)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			holders := slices.DeleteFunc(launch.Args, func(arg string) bool { return !strings.Contains(arg, strings.TrimSpace(prompt)) })
			if len(holders) != 1 || holders[0] == prompt && strings.IndexAny(strings.TrimSpace(prompt), "-/!") == 0 {
				t.Errorf("%s passes %q as %q", name, prompt, holders)
			}
		}
	}
}

func TestNoLaunchLoosensALevelOrWritesTheUsersFiles(t *testing.T) {
	levels := []client.Level{client.LevelReadOnly, client.LevelAsk, client.LevelEdit, client.LevelAuto}
	bypass := regexp.MustCompile(`(?i)yolo|danger|bypass|skip-|always-approve`)
	for name, c := range implementers[client.Terminal]() {
		for rank, level := range levels {
			request := launchRequest(t)
			request.Level = level
			launch, err := c.Launch(request)
			if err != nil {
				continue // A client may refuse a level that it cannot hold.
			}
			if !slices.Contains(levels[:rank+1], launch.Level) || slices.ContainsFunc(launch.Args, bypass.MatchString) {
				t.Errorf("%s at %s starts at %q with %q", name, level, launch.Level, launch.Args)
			}
			if written := append(filesUnder(t, request.Login.Env.UserHome()), filesUnder(t, request.Login.Dir)...); written != nil {
				t.Errorf("%s wrote %q", name, written)
			}
		}
	}
}

func filesUnder(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestNoClientLearnsAnythingFromNonsense(t *testing.T) {
	for _, text := range []string{"", "\n", "null", "[]", "{}", `{"type":`, "\x00\xff", `{"hook_event_name":"Unknown"}`} {
		payload := []byte(text)
		for name, c := range implementers[client.Reporter]() {
			if facts := append(c.ReadHook(payload), c.ReadStatusLine(payload)...); facts != nil {
				t.Errorf("%s reads the report %q as %#v", name, text, facts)
			}
		}
		for name, c := range implementers[client.TranscriptReader]() {
			if _, facts := c.ReadRecord(payload, time.UTC); facts != nil {
				t.Errorf("%s reads the record %q as %#v", name, text, facts)
			}
		}
		for name, c := range implementers[client.HookAnswerer]() {
			if moment := c.HookMoment(payload); moment != client.NoMoment {
				t.Errorf("%s would answer %q at %s", name, text, moment)
			}
		}
		for name, c := range implementers[client.ErrorClassifier]() {
			if failure := c.ClassifyError(text, time.Now()); failure.Class != client.ClassOther {
				t.Errorf("%s takes %q for %s", name, text, failure.Class)
			}
		}
	}
}

func TestAMissingConversationIsEmptyAndCannotBeCarried(t *testing.T) {
	login := launchRequest(t).Login
	gone := client.ConversationSeen{ID: "11111111-2222-4333-8444-555555555555", Transcript: filepath.Join(t.TempDir(), "gone.jsonl")}
	for name, c := range implementers[client.Digester]() {
		if digest, err := c.Digest(login, gone); err != nil || digest.Prompts != nil {
			t.Errorf("%s digests it as %+v (%v)", name, digest, err)
		}
	}
	for name, c := range implementers[client.Resumer]() {
		if carried, err := c.Carry(gone, login); err == nil {
			t.Errorf("%s carries it to %+v", name, carried)
		}
	}
}

func TestLastingArgsDropThePromptAndTheModel(t *testing.T) {
	for name, c := range implementers[client.Resumer]() {
		if args := c.LastingArgs([]string{"--model", "big", "Fix the cart"}); len(args) > 0 {
			t.Errorf("%s keeps %q", name, args)
		}
	}
}

// A second worktree of the name would be refused, and one of another name would have none of the work.
func TestALaterLegMakesNoSecondWorktree(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini", "grok"} {
		if args := implementers[client.Resumer]()[name].LastingArgs([]string{"--worktree"}); len(args) > 0 {
			t.Errorf("%s keeps %q", name, args)
		}
	}
}

func TestAPlain429IsNoWallToAnyClient(t *testing.T) {
	for name, c := range implementers[client.ErrorClassifier]() {
		for _, text := range []string{"429 Too Many Requests", "Error: 429 rate limit exceeded"} {
			if failure := c.ClassifyError(text, time.Now()); failure.Class != client.ClassTransient {
				t.Errorf("%s takes %q for %s", name, text, failure.Class)
			}
		}
	}
}

// capture is a labelled screen of some client.
type capture struct {
	labelledScreen
	Wall     bool
	snapshot screen.Snapshot
}

func capturesOf(t *testing.T, name string) (captures []capture) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(fixtures, "screens", name)); err != nil {
		return nil
	}
	if err := json.Unmarshal(readFixture(t, "screens", name, "index.json"), &captures); err != nil {
		t.Fatal(err)
	}
	for i, each := range captures {
		size := cmp.Or(each.Size, [2]int{120, 40})
		captures[i].snapshot = screen.Replay(readFixture(t, "screens", name, each.File), size[0], size[1])
	}
	return captures
}

func TestNoClientTakesAnothersScreenForClear(t *testing.T) {
	terminals := implementers[client.Terminal]()
	for owner := range terminals {
		for _, each := range append(capturesOf(t, owner), capture{snapshot: screen.Replay(nil, 80, 24)}) {
			for name, c := range terminals {
				if name != owner && c.ReadScreen(each.snapshot).Clear() {
					t.Errorf("%s takes %s's %q for clear", name, owner, each.File)
				}
			}
		}
	}
}

func TestAWallOnTheScreenIsFoundAndNothingElseIs(t *testing.T) {
	for name, c := range implementers[client.ScreenFailer]() {
		for _, each := range capturesOf(t, name) {
			if failure, _ := c.ReadFailure(each.snapshot, time.Now()); (failure.Class == client.ClassWall) != each.Wall {
				t.Errorf("%s reads %s as %+v", name, each.File, failure)
			}
		}
	}
}
