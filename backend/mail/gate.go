package mail

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"belay/backend/agent"
	"belay/backend/client"
	"belay/backend/terminal"
)

const (
	// A key that is newer than this may not have been drawn yet.
	echoTime = 300 * time.Millisecond
	// A key that has drawn nothing for this long never will.
	silentKeyTime = 2 * time.Second
	// A turn that ended with no reply may have met a wall, which the client has this long to record.
	recordTime = 2 * time.Second
	// A status line reports a turn's usage within readingTime, or on a busy machine lateReadingTime, and a hand-off is
	// decided within decisionTime.
	readingTime     = time.Second
	lateReadingTime = 8 * time.Second
	decisionTime    = 15 * time.Second
)

// hold is why a message waits. The zero one lets it through.
type hold struct {
	reason, detail string
	// removable means that a person could end the wait, so a long one is worth their attention.
	removable bool
	// inTurn means that a hook could deliver it meanwhile.
	inTurn bool
	// until is when the hold ends by itself, with no change on the screen.
	until time.Time
}

func busy(detail string) hold { return hold{reason: "busy", detail: detail} }

func blocked(detail string) hold { return hold{reason: "busy", detail: detail, removable: true} }

// holdOfAgent is the half of the gate that needs no screen.
func holdOfAgent(a agent.Agent, walled bool) hold {
	_, known := a.Login.Client().(client.Typist)
	switch outlook := a.Outlook.V; {
	case !a.Live():
		return hold{reason: "no-live-pty", detail: "the agent has no terminal; `belay restore " + a.Name + "` gives it one", removable: true}
	case !known:
		return hold{reason: "no-profile", detail: "Belay does not know the prompt of the agent's program", removable: true}
	case a.Phase == agent.HandingOff:
		return busy("a hand-off is under way")
	case a.Progress.Exit != nil:
		return hold{reason: "no-live-pty", detail: "no client is running in the agent's terminal"}
	case a.Progress.Wall != nil && !a.Progress.TurnOpen && (walled || !outlook.ResumesAt.IsZero()):
		return busy("the agent is at a wall")
	case a.Activity == agent.Starting:
		return busy("the agent is starting")
	}
	return hold{}
}

// holdForHandoff keeps a message for the next conversation. One that has had to wait is work left, so past a threshold
// the hand-off service gets a moment to say so first.
func holdForHandoff(a agent.Agent, waited, pastThreshold bool, now time.Time) hold {
	next, sinceTurn := busy("it is for the conversation that is about to begin"), now.Sub(a.Progress.TurnEnd)
	switch {
	case a.Outlook.V.HoldsMail:
		return next
	case waited && pastThreshold && a.Outlook.V.Text == "" && sinceTurn < decisionTime:
		next.until = a.Progress.TurnEnd.Add(decisionTime)
		return next
	case waited && a.Progress.HasStatusLine && sinceTurn < readingTime:
		return hold{reason: "busy", detail: "a turn is running", until: a.Progress.TurnEnd.Add(readingTime)}
	case waited && a.Progress.HasStatusLine && a.Progress.StatusAt.Before(a.Progress.RepliedAt) && sinceTurn < lateReadingTime:
		return hold{reason: "busy", detail: "a turn is running", until: now.Add(readingTime / 4)}
	}
	return hold{}
}

// holdOfScreen is the other half. Only a prompt that is positively empty, and has had time to show every key, passes.
func holdOfScreen(p agent.Progress, prompt client.Prompt, sight terminal.Sight, now time.Time) hold {
	shown := sight.LastTyped.Add(echoTime)
	if !sight.LastOutput.After(sight.LastTyped) {
		shown = sight.LastTyped.Add(silentKeyTime)
	}
	switch {
	case prompt.Reason == client.ReasonDialog:
		return blocked("a dialog is open")
	case p.TurnOpen || prompt.Working:
		return hold{reason: "busy", detail: "a turn is running", inTurn: p.TurnOpen}
	case prompt.Reason == client.ReasonDraft:
		return blocked("there is a draft in the prompt")
	case !prompt.Clear() || !sight.Screen.Modes.BracketedPaste:
		return blocked("the screen shows no prompt that Belay knows")
	case !p.EndKnown && now.Before(p.TurnEnd.Add(recordTime)):
		return hold{reason: "busy", detail: "a turn is running", until: p.TurnEnd.Add(recordTime)}
	case now.Before(shown) && shown.Sub(now) <= silentKeyTime+echoTime: // Further off, it is from before the clock was set back.
		return hold{reason: "busy", detail: "somebody is typing", until: shown}
	case sight.Unread:
		return hold{reason: "busy", detail: "somebody is typing", until: now.Add(echoTime)}
	}
	return hold{}
}

// shows reports whether a box that was empty now holds a text from its start to its end, and nothing else. The
// middle is not compared, since clients wrap it and draw odd characters as they see fit.
func shows(prompt client.Prompt, text string, keys client.Keys) bool {
	if prompt.Reason != client.ReasonDraft || prompt.Working {
		return false
	}
	if keys.PasteLabel != "" && regexp.MustCompile(`\A(?:`+keys.PasteLabel+`)\s*\z`).MatchString(prompt.Draft) {
		return true
	}
	const enough = 24
	draft, scrolled := strings.CutPrefix(prompt.Draft, "…")
	drawn, meant := legible(draft), legible(text)
	if strings.HasPrefix(text, "/") && len(meant) < enough { // A hint at the command's arguments may follow it.
		return strings.HasPrefix(draft+" ", strings.TrimSpace(text)+" ")
	}
	if scrolled && len(drawn) >= enough/2 && strings.HasSuffix(meant, drawn) {
		return true
	}
	if !strings.HasSuffix(drawn, meant[max(len(meant)-enough, 0):]) {
		return false
	}
	if scrolled || len(drawn) >= 4*enough && len(drawn) < len(meant) && strings.HasSuffix(meant, drawn) { // Its top is out of sight.
		return true
	}
	return strings.HasPrefix(drawn, meant[:min(len(meant), enough)]) && len(drawn) <= len(meant) &&
		strings.HasPrefix(draft, " ") == strings.HasPrefix(text, " ")
}

// isWhole tells what an Enter led to from a screen that is half drawn, which may yet show the text still in its box.
// Not every client marks its frames, so any but an empty or working prompt must first stand still.
func isWhole(prompt client.Prompt, sight terminal.Sight, entered, now time.Time) bool {
	return !sight.Screen.Modes.Drawing &&
		(prompt.Clear() || prompt.Working || now.Sub(sight.LastOutput) >= enterPatience || now.Sub(entered) >= leaseTime)
}

// legible takes letters apart too, since a client may: Pi draws Thai's ำ as two.
func legible(text string) string { return withoutSigns(norm.NFKD.String(withoutSigns(text))) }

func withoutSigns(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > unicode.MaxASCII && !unicode.IsLetter(r) {
			return -1
		}
		return r
	}, text)
}

// boxRows guards a write: whatever takes the place of the box moves the cursor, or changes the rows around it.
func boxRows(id string, sight terminal.Sight) terminal.Guard {
	y := sight.Screen.Cursor.Y
	return terminal.Guard{ID: id, FromRow: max(y-1, 0), ToRow: min(y+1, sight.Screen.Rows-1)}
}
