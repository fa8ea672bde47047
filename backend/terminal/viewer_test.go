//go:build unix

package terminal

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/screen"
)

// browser is a viewer as the board is one. It answers no query by itself.
type browser struct {
	*display
	viewer *Viewer
}

func (r rig) open(cols, rows int) browser {
	r.t.Helper()
	viewer, err := Open(r.t.Context(), r.Address(), cols, rows)
	must(r.t, err)
	r.t.Cleanup(func() { _ = viewer.Close() })
	return browser{&display{Emulator: screen.New(2, 1), t: r.t}, viewer}
}

func (b browser) follow() browser {
	go func() {
		for frame, err := b.viewer.Next(); err == nil; frame, err = b.viewer.Next() {
			if frame.Cols > 0 {
				b.Resize(frame.Cols, frame.Rows)
			}
			if b.draw(frame.Data); frame.Exit != nil {
				b.draw(fmt.Appendf(nil, "[exit %d]", *frame.Exit))
			}
		}
	}()
	return b
}

func (b browser) send(input string) { must(b.t, b.viewer.Type([]byte(input))) }

func TestTheLastToTypeSetsTheSize(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`while read word; do echo "$word $(stty size)"; done`)
	first, second := r.open(100, 30).follow(), r.open(60, 20).follow()
	r.press("a\r")
	second.shows("a 30 100")
	second.send("b\r")
	first.shows("b 20 60")
	equal(t, "the other viewer's size", first.Snapshot().Cols, 60)
	must(t, second.viewer.Resize(70, 25))
	second.send("c\r")
	first.shows("c 25 70")
	must(t, second.viewer.Close())
	r.hasViewers(1)
	r.press("d\r")
	first.shows("d 30 100")
	first.send("\x04")
	first.shows("[exit 0]")
}

func TestANarrowerViewerCostsAPlainProgramNoText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`seq 30; echo "a line of more than twenty columns"; cat`)
	r.shows("columns")
	narrow := r.open(20, 24).follow()
	narrow.shows("a line of more than\ntwenty columns")
	must(t, narrow.viewer.Close())
	r.open(100, 24).follow().shows("a line of more than twenty columns")
}

func TestOnlyTheLeadAnswersAndRepliesAreNotTyping(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.await(`stty raw -echo; printf '\033[?uready'; cat -v`)
	lead, other := r.open(80, 24).follow(), r.open(50, 10).follow()
	other.shows("ready")
	other.send("\x1b[?2c\x1b[O\x1b[<0;1;1M")
	r.shows("ready^[[<0;1;1M")
	lead.send("\x1b[?1c\x1b[I")
	r.shows("ready^[[<0;1;1M^[[?1c^[[I")
	if r.screen().Cols != 80 || !r.info().LastTyped.IsZero() {
		t.Error("that counted as typing")
	}
	other.send("x")
	if r.shows("x"); r.info().LastTyped.IsZero() {
		t.Error("a key did not count as typing")
	}
}

func TestTheEmulatorAnswersWhenNobodyWatches(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`stty raw -echo; printf 'ab\033[6n'; cat -v`)
	r.shows("ab^[[1;3R")
}

func TestAStalledViewerHoldsNothingUpAndIsRedrawn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	flood := 3 * maxBacklog
	r.await(fmt.Sprintf(`printf '\033[?1000h'; head -c %d /dev/zero; printf '\033[?1000l\033[?2004hdone'; cat`, flood))
	stalled := r.open(80, 24)
	r.shows("done")
	stalled.follow().shows("done")
	equal(t, "modes", stalled.Snapshot().Modes, screen.Modes{BracketedPaste: true})
	if len(stalled.received()) >= flood {
		t.Error("everything was kept for it")
	}
}

func TestALargePasteArrivesWhole(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	paste := "\x1b[200~" + strings.Repeat("text \x1b[I\x1c\r", 300_000) + "\x1b[201~"
	r.await(fmt.Sprintf(`stty raw -echo; echo ready; head -c %d | tail -c 8 | cat -v; cat`, len(paste)))
	b := r.open(80, 24).follow()
	b.shows("ready")
	b.send(paste)
	b.shows(`^\^M^[[201~`)
}
