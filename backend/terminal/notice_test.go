//go:build unix

package terminal

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func (r rig) post(notice Notice) {
	r.t.Helper()
	must(r.t, r.SetNotice(r.t.Context(), notice))
}

// is waits for the whole screen to be want.
func (d *display) is(want string) {
	d.t.Helper()
	until(d.t, "<"+want+">", func() string { return "<" + d.Snapshot().Text() + ">" })
}

func TestANoticesLine(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		left time.Duration
		cols int
		want string
	}{
		{3723 * time.Second, 80, "All logins are out · resumes in 1h 02m 03s · Ctrl+C quits"},
		{59500 * time.Millisecond, 80, "All logins are out · resumes in 1m 00s · Ctrl+C quits"},
		{-time.Hour, 80, "All logins are out · resumes now · Ctrl+C quits"},
		{42 * time.Second, 40, "All log… · resumes in 42s · Ctrl+C quits"},
		{42 * time.Second, 30, "resumes in 42s · Ctrl+C quits"},
		{42 * time.Second, 20, "resumes in 42s"},
		{42 * time.Second, 10, "in 42s"},
	} {
		equal(t, "line", Notice{Text: "All logins are out", Until: now.Add(c.left)}.line(now, true, c.cols), c.want)
	}
}

func TestANoticeCoversTheTopRowForViewersOnly(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(`stty -echo; printf 'top\nsecond\n'; read x; seq 40; read x; printf '\033[H\033[2Jtop\nlast'; read x`)
		w := r.shell(command)
		w.shows("second")
		r.post(Notice{Text: "Out\x1b[2J\nof quota"})
		w.is("Out of quota\nsecond")
		equal(t, "inverse", w.Snapshot().Cell(99, 0).Inverse, true)
		equal(t, "cursor", w.Snapshot().Cursor, r.screen().Cursor)
		equal(t, "snapshot", r.screen().Text(), "top\nsecond")
		equal(t, "info", r.info().Notice, "Out of quota")
		late := r.open(0, 0).follow()
		late.is("Out of quota\nsecond")

		w.press("\r")
		w.shows("Out of quota\n13\n")
		all := string(w.Redraw(30))
		if strings.Count(all, "Out of quota") != 1 || !strings.Contains(all, "top\r\nsecond\r\n1\r\n") || !strings.Contains(all, "shell>") {
			t.Fatalf("the scrollback and the screen are %q", all)
		}
		w.press("\r")
		w.is("Out of quota\nlast")
		r.post(Notice{})
		w.is("top\nlast")
		late.is("top\nlast")
		equal(t, "info", r.info().Notice, "")
	})
}

func TestANoticeWaitsForTheProgramToFinishASequence(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.await(`stty -echo; printf '\na\033[3'; read x; printf '1mb\346'; read x; printf '\227\245\033[?2026hc'; read x; printf 'd\033[?2026l'; read x`)
	b := r.open(80, 24).follow()
	for _, seen := range []string{"a\x1b[3", "b\xe6", "hc"} {
		until(t, seen, b.received)
		r.post(Notice{Text: fmt.Sprint("wait ", len(seen))})
		r.press("\r")
	}
	b.is("wait 2\nab日cd")
	until(t, "a\x1b[31mb日\x1b[?2026hcd\x1b[?2026l", b.received)
}

func TestANoticeCountsDownWithoutWakingWatchers(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	b := r.open(40, 10).follow()
	r.post(Notice{Text: "Every login is out", Until: time.Now().Add(2 * time.Second)})
	var calls atomic.Int32
	go func() { _ = r.Watch(t.Context(), func() { calls.Add(1) }) }()
	b.is("Every logi… · resumes now · Ctrl+C quits")
	until(t, "<1>", func() string { return fmt.Sprintf("<%d>", calls.Load()) })
	r.run("echo next; cat")
	b.is("next")
}

func TestANoticeSetsTheExitCode(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		quit, ended bool
		keys        string
	}{
		"the program exits": {keys: "q"},
		"between legs":      {ended: true, keys: "\x03"},
		"plain":             {quit: true, keys: "\x03"},
		"kitty":             {quit: true, keys: "\x1b[57442;5u\x1b[99;5u"},
		"modifyOtherKeys":   {quit: true, keys: "\x1b[27;5;99~"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			pid := r.run(`stty raw -echo; printf ready; until [ "$(head -c 1)" = q ]; do :; done; exit 9`)
			b := r.open(80, 24).follow()
			b.shows("ready")
			r.post(Notice{Text: "out", ExitCode: 3, Quit: c.quit})
			if c.ended {
				_, err := r.EndLeg(t.Context(), "one")
				must(t, err)
			}
			b.send(c.keys)
			b.shows("[exit 3]")
			equal(t, "the top row is back", strings.HasPrefix(b.Snapshot().Text(), "ready"), true)
			equal(t, "the program", state(pid), "gone")
		})
	}
}

func TestAnotherKeyGivesCtrlCBackToTheProgram(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`stty raw -echo; printf '\n>'; cat -v`)
	b := r.open(80, 24).follow()
	notice := Notice{Text: "out", ExitCode: 3, Quit: true}
	r.shows(">")
	r.post(notice)
	b.send("\x1b[<0;1;1M")
	b.is("out · Ctrl+C quits\n>^[[<0;1;1M")
	b.send("a")
	b.send("\x03")
	b.is("out\n>^[[<0;1;1Ma^C")
	r.post(notice)
	b.send("\x03")
	b.shows("[exit 3]")
}

func TestABriefNoticeGoesByItself(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.await(`stty -echo; printf 'top\nsecond'; read x`)
	w := r.open(0, 0).follow()
	w.is("top\nsecond")
	r.post(Notice{Text: "In a worktree", Lasts: time.Hour})
	w.is("In a worktree\nsecond")
	r.post(Notice{Text: "In a worktree", Lasts: time.Millisecond})
	w.is("top\nsecond")
}
