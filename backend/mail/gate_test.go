package mail

import (
	"strings"
	"testing"
	"time"

	"belay/backend/agent"
	"belay/backend/client"
	"belay/backend/screen"
	"belay/backend/terminal"
)

func TestOnlyAnEmptyPromptThatHasShownEveryKeyPasses(t *testing.T) {
	now := time.Now()
	sight := func(typed, drawn time.Duration) terminal.Sight {
		return terminal.Sight{Screen: screen.Snapshot{Modes: screen.Modes{BracketedPaste: true}}, LastTyped: now.Add(-typed), LastOutput: now.Add(-drawn)}
	}
	empty, settled := client.Prompt{Reason: client.ReasonEmpty}, sight(time.Second, 0)
	unread := settled
	unread.Unread = true
	for name, c := range map[string]struct {
		progress          agent.Progress
		prompt            client.Prompt
		sight             terminal.Sight
		passes, removable bool
	}{
		"empty":                   {prompt: empty, sight: settled, passes: true},
		"a key a moment ago":      {prompt: empty, sight: sight(100*time.Millisecond, 0)},
		"a key not yet drawn":     {prompt: empty, sight: sight(time.Second, 2*time.Second)},
		"the clock set back":      {prompt: empty, sight: sight(-time.Hour, 0), passes: true},
		"a key not yet read":      {prompt: empty, sight: unread},
		"no bracketed paste":      {prompt: empty, removable: true},
		"a turn not yet drawn":    {progress: agent.Progress{TurnOpen: true}, prompt: empty, sight: settled},
		"a wall not yet recorded": {progress: agent.Progress{TurnEnd: now}, prompt: empty, sight: settled},
		"a turn that ended well":  {progress: agent.Progress{TurnEnd: now, EndKnown: true}, prompt: empty, sight: settled, passes: true},
		"a draft in mid-turn":     {prompt: client.Prompt{Reason: client.ReasonDraft, Working: true}, sight: settled},
		"a draft":                 {prompt: client.Prompt{Reason: client.ReasonDraft}, sight: settled, removable: true},
		"a dialog in mid-turn":    {progress: agent.Progress{TurnOpen: true}, prompt: client.Prompt{Reason: client.ReasonDialog}, sight: settled, removable: true},
		"unknown":                 {prompt: client.Prompt{Reason: client.ReasonUnknown}, sight: settled, removable: true},
	} {
		if why := holdOfScreen(c.progress, c.prompt, c.sight, now); (why.reason == "") != c.passes || why.removable != c.removable {
			t.Errorf("%s: %+v", name, why)
		}
	}
}

func TestEnterWaitsForTheWholeTextAndNothingElse(t *testing.T) {
	text := "[Belay message 1 from the owner to shop]\n" + strings.Repeat("Rebase 🙂 on main. ", 12) + "\n[End of Belay message 1]"
	for draft, want := range map[string]bool{
		text:                                true,
		strings.ReplaceAll(text, " ", "\n"): true,
		strings.ReplaceAll(text, "🙂", ""):   true,
		"…" + text[100:]:                    true,
		"…[End of Belay message 1]":         true,
		"[Pasted 3 lines]":                  true,
		"x[Pasted 3 lines]":                 false,
		"/" + text:                          false,
		" " + text:                          false,
		text + "x":                          false,
		text[:len(text)-9]:                  false,
		"":                                  false,
	} {
		prompt := client.Prompt{Reason: client.ReasonDraft, Draft: draft}
		if shows(prompt, text, client.Keys{PasteLabel: `\[Pasted \d+ lines\]`}) != want {
			t.Errorf("want %v for %q", want, draft)
		}
	}
	if shows(client.Prompt{Reason: client.ReasonDialog, Draft: text}, text, client.Keys{}) {
		t.Error("Enter would be pressed at a dialog")
	}
}

func TestAHalfDrawnScreenIsNoReceiptForACommand(t *testing.T) {
	now := time.Now()
	for _, each := range []struct {
		reason         client.Reason
		still, entered time.Duration
		want           bool
	}{
		{client.ReasonEmpty, 0, 0, true},
		{client.ReasonUnknown, time.Second, 2 * time.Second, false},
		{client.ReasonDialog, 0, time.Second, false},
		{client.ReasonDialog, 2 * time.Second, 2 * time.Second, true},
		{client.ReasonUnknown, 0, 10 * time.Second, true}, // It never stands still.
	} {
		sight := terminal.Sight{LastOutput: now.Add(-each.still)}
		if isWhole(client.Prompt{Reason: each.reason}, sight, now.Add(-each.entered), now) != each.want {
			t.Errorf("want %+v", each)
		}
	}
}

func TestALetterThatIsDrawnInTwoPartsIsTheSame(t *testing.T) {
	drawn := client.Prompt{Reason: client.ReasonDraft, Draft: strings.Repeat("\u0e17\u0e4d\u0e32\u0e07", 9)}
	if !shows(drawn, strings.Repeat("\u0e17\u0e33\u0e07", 9), client.Keys{}) || shows(drawn, strings.Repeat("\u0e17\u0e07", 9), client.Keys{}) {
		t.Error("the Thai text was not told from another")
	}
}
