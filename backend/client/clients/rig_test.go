//go:build unix

package clients_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/screen"
	"belay/fixtures/modelmock"
	"belay/fixtures/scratch"
)

// recorder stands in for `belay`. It keeps each payload, if it has inherited the way to its agent, and
// gives once any answer that was left for the event. It answers a hook for rule lines from the file named by its arguments.
const recorder = `#!/bin/sh
payload=$(cat)
[ "$2" != --memory ] || { cat "$BELAY_RULES-$3$4" 2>/dev/null; exit 0; }
printf '%s %s\n' "$1" "$payload" >>"$BELAY_HOLDER"
[ "$1" = hook ] || sh -c "$BELAY_STATUSLINE"
for answer in "$BELAY_HOLDER".*; do
	case $payload in *"\"hook_event_name\":\"${answer##*.}\""*) cat "$answer" && rm "$answer" ;; esac
done
`

// runnable is what every client that talks to the mock can do.
type runnable interface {
	client.Typist
	client.TranscriptReader
	client.ErrorClassifier
	client.Mockable
	client.Resumer
	client.MultiLogin
}

// rig is one real client in a world of its own.
type rig struct {
	*testing.T
	runnable
	client.FolderTruster // nil if the client is none
	client.UsageProber   // the same
	client.Reporter      // the same
	client.HookAnswerer  // the same

	mock  *modelmock.Mock
	world scratch.World
	login client.Login
	root  string

	pty     xpty.Pty
	screen  *screen.Emulator
	reports string
	stop    func()
	// transcript is the one that the launch named, for a client with no hooks.
	transcript string
}

func newRig(t *testing.T, name string) *rig {
	t.Helper()
	t.Parallel()
	named, _ := clients.Named(name)
	r := &rig{T: t, runnable: named.(runnable)}
	r.FolderTruster, _ = named.(client.FolderTruster)
	r.UsageProber, _ = named.(client.UsageProber)
	r.Reporter, _ = named.(client.Reporter)
	r.HookAnswerer, _ = named.(client.HookAnswerer)
	var err error
	r.root, err = os.MkdirTemp("", "belay")
	r.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(r.root) }) // A client's last child may still be writing.
	r.root, err = filepath.EvalSymlinks(r.root)
	r.must(err)
	r.mock, err = modelmock.Start()
	r.must(err)
	t.Cleanup(func() { _ = r.mock.Close() })
	path, err := scratch.PinnedPath(r.root)
	r.must(err)
	r.world, err = scratch.Create(filepath.Join(r.root, "wörld 1"), path, r.mock)
	r.must(err)
	r.login, err = r.world.Login(name)
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(path, content string) string {
	r.Helper()
	r.must(files.Replace(path, []byte(content)))
	return path
}

func (r *rig) start(request client.LaunchRequest) {
	r.Helper()
	folder, err := os.MkdirTemp(r.root, "José's <leg> & $co ")
	r.must(err)
	request.Login, request.Scratch, request.Belay = r.login, folder, filepath.Join(folder, "belay")
	r.must(scratch.WriteProgram(request.Belay, recorder))
	r.reports = r.write(filepath.Join(folder, "reports"), "")
	launch, err := r.Launch(request)
	r.must(err)
	r.transcript = launch.Transcript

	pty, err := xpty.NewPty(100, 30)
	r.must(err)
	command := exec.Command(r.login.Program, launch.Args...)
	command.Dir, command.Env = r.login.Dir, r.login.Env.With(launch.Env...).With(environ.HolderVar+"="+r.reports)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	r.must(pty.Start(command))
	emulator := screen.New(100, 30)
	r.pty, r.screen = pty, emulator
	go func() {
		buffer := make([]byte, 32<<10)
		for {
			n, err := pty.Read(buffer)
			if err != nil {
				return
			}
			_, _ = pty.Write(emulator.Feed(buffer[:n]))
		}
	}()
	r.stop = func() {
		if command.ProcessState == nil {
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGTERM)
			force := time.AfterFunc(5*time.Second, func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) })
			_ = command.Wait()
			force.Stop()
			_ = pty.Close()
		}
	}
	r.Cleanup(r.stop)
}

// until waits for a condition, which says what it saw in place of what it wants.
func (r *rig) until(what string, condition func() (met bool, saw any)) {
	r.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		met, saw := condition()
		if met {
			return
		}
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain for %s; saw %+v\n%s", what, saw, r.screen.Snapshot().Text())
		}
	}
}

func (r *rig) prompt() client.Prompt { return r.ReadScreen(r.screen.Snapshot()) }

func (r *rig) awaitScreen(reason client.Reason) {
	r.Helper()
	r.until("a screen that is "+string(reason), func() (bool, any) { return r.prompt().Reason == reason, r.prompt() })
}

func (r *rig) awaitText(text string) {
	r.Helper()
	r.until(text, func() (bool, any) { return strings.Contains(r.screen.Snapshot().Text(), text), nil })
}

func (r *rig) press(keys string) {
	r.Helper()
	_, err := r.pty.Write([]byte(keys))
	r.must(err)
}

// answer presses keys until they have their effect, since a dialog ignores those of its first moments.
func (r *rig) answer(keys string, done func() bool) {
	r.Helper()
	var pressed time.Time
	r.until("the dialog to take an answer", func() (bool, any) {
		if r.prompt().Reason == client.ReasonDialog && time.Since(pressed) > time.Second {
			r.press(keys)
			pressed = time.Now()
		}
		return done(), r.prompt()
	})
}

// say pastes, waits for the echo, and presses Enter until the text has left the box. On a busy machine Gemini CLI
// can take even a late Enter for a new line in the paste.
func (r *rig) say(text string) {
	r.Helper()
	r.press("\x1b[200~" + text + "\x1b[201~")
	r.until("the draft "+text, func() (bool, any) { return r.prompt().Draft == text, r.prompt() })
	next, presses := time.Now().Add(r.Keys().EnterPause), 0
	r.until(text+" to leave the box", func() (bool, any) {
		prompt := r.prompt()
		inBox := strings.TrimSpace(prompt.Draft) == text
		if inBox && time.Now().After(next) {
			r.press("\r")
			next, presses = time.Now().Add(time.Second<<presses), presses+1
		}
		return presses > 0 && !inBox && prompt.Reason != client.ReasonUnknown, prompt
	})
}

// facts are those of the hooks and the status line, then those of the transcript.
func (r *rig) facts() (facts []client.Fact) {
	_, err := files.Lines(r.reports, 0, func(line []byte) {
		if kind, payload, _ := strings.Cut(string(line), " "); kind == "hook" {
			facts = append(facts, r.ReadHook([]byte(payload))...)
		} else {
			facts = append(facts, r.ReadStatusLine([]byte(payload))...)
		}
	})
	r.must(err)
	conversation, _ := last[client.ConversationSeen](facts)
	transcript := cmp.Or(conversation.Transcript, r.transcript)
	_, _ = files.Lines(transcript, 0, func(line []byte) { // It does not exist at first.
		_, found := r.ReadRecord(line, time.Local)
		for _, fact := range found {
			if seen, ok := fact.(client.ConversationSeen); ok { // A record does not name its own file.
				fact = client.ConversationSeen{ID: seen.ID, Transcript: transcript}
			}
			facts = append(facts, fact)
		}
	})
	return facts
}

func (r *rig) awaitFact(want client.Fact) {
	r.Helper()
	r.until(fmt.Sprintf("%#v", want), func() (bool, any) {
		facts := r.facts()
		return slices.ContainsFunc(facts, func(fact client.Fact) bool { return reflect.DeepEqual(fact, want) }), fmt.Sprintf("%#v", facts)
	})
}

// awaitDigest compares all but the recent turns.
func (r *rig) awaitDigest(want client.Digest) {
	r.Helper()
	r.until(fmt.Sprintf("the digest %q", want), func() (bool, any) {
		conversation, _ := last[client.ConversationSeen](r.facts())
		got, err := r.Digest(r.login, conversation)
		r.must(err)
		got.Recent = nil
		return fmt.Sprintf("%q", got) == fmt.Sprintf("%q", want), fmt.Sprintf("%q", got)
	})
}

// awaitRequest waits until the model has been sent text.
func (r *rig) awaitRequest(text string) {
	r.Helper()
	r.until("a request with "+text, func() (bool, any) {
		return slices.ContainsFunc(r.mock.Requests(r.Name()), func(request modelmock.Request) bool {
			return request.Main && strings.Contains(request.Body, text)
		}), nil
	})
}

func call(tool string, input map[string]any) modelmock.State {
	return modelmock.State{Tool: &modelmock.Tool{Name: tool, Input: input}}
}

// secondLogin makes a login as `belay login add` does, which talks to the mock's account of that name.
func (r *rig) secondLogin(name string) client.Login {
	r.Helper()
	first, err := r.world.Login(r.Name())
	r.must(err)
	home := filepath.Join(r.root, "lögins", name)
	r.must(r.ShareHome(first, home))
	first.Env = first.Env.Without(r.CredentialVars()...).With(r.HomeEnv(home)...).
		With("CLAUDE_CODE_OAUTH_TOKEN=dummy", "ANTHROPIC_BASE_URL="+r.mock.URL(name))
	if r.Name() == "codex" {
		path := filepath.Join(home, "config.toml")
		r.write(path, strings.ReplaceAll(r.read(path), r.mock.URL("codex"), r.mock.URL(name)))
	}
	return first
}

func (r *rig) read(path string) string {
	r.Helper()
	content, err := os.ReadFile(path)
	r.must(err)
	return string(content)
}

// awaitReply waits for the end of the turn that says text, in the hooks and in the transcript.
func (r *rig) awaitReply(text string) client.ConversationSeen {
	r.Helper()
	r.awaitFact(client.Said{Text: text})
	conversation, _ := last[client.ConversationSeen](r.facts())
	r.until("the transcript to end the turn", func() (bool, any) {
		said, ended := false, false
		_, _ = files.Lines(conversation.Transcript, 0, func(line []byte) {
			_, facts := r.ReadRecord(line, time.Local)
			said = said || strings.Contains(string(line), text)
			ended = ended || said && len(all[client.TurnEnded](facts)) > 0
		})
		return ended, nil
	})
	r.awaitScreen(client.ReasonEmpty)
	return conversation
}

func (r *rig) mainRequests(account string) []modelmock.Request {
	return slices.DeleteFunc(r.mock.Requests(account), func(request modelmock.Request) bool { return !request.Main })
}

// inFlight folds the facts, and counts what has started and not ended.
func (r *rig) inFlight() (tools int, subagents []string) {
	open := map[string]bool{}
	for _, fact := range r.facts() {
		switch fact := fact.(type) {
		case client.ToolStarted:
			open[fact.ID] = true
		case client.ToolEnded:
			delete(open, fact.ID)
		case client.SubagentStarted:
			subagents = append(subagents, fact.ID)
		case client.SubagentEnded:
			subagents = slices.DeleteFunc(subagents, func(id string) bool { return id == fact.ID })
		case client.SubagentsSeen:
			subagents = fact.IDs
		}
	}
	if checker, ok := r.runnable.(client.SubagentChecker); ok {
		conversation, _ := last[client.ConversationSeen](r.facts())
		subagents = checker.StillRunning(conversation, subagents)
	}
	return len(open), subagents
}

func (r *rig) awaitInFlight(wantTools, wantSubagents int) {
	r.Helper()
	r.until(fmt.Sprintf("%d tools and %d subagents in flight", wantTools, wantSubagents), func() (bool, any) {
		tools, subagents := r.inFlight()
		return tools == wantTools && len(subagents) == wantSubagents, story(r.facts())
	})
}
