package clients_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"belay/backend/client"
	"belay/backend/screen"
)

const fixtures = "../../../fixtures"

func readFixture(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(fixtures, filepath.Join(path...)))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

type labelledScreen struct {
	File, Gate      string
	Size            [2]int
	Draft, Question *string
	Working         bool
}

func TestScreensGetTheirLabels(t *testing.T) {
	for name, c := range implementers[client.Terminal]() {
		var index []labelledScreen
		if err := json.Unmarshal(readFixture(t, "screens", name, "index.json"), &index); err != nil {
			t.Fatal(err)
		}
		if captures, _ := filepath.Glob(filepath.Join(fixtures, "screens", name, "*.ansi")); len(captures) != len(index) {
			t.Errorf("%s has %d captures and %d labels", name, len(captures), len(index))
		}
		for _, label := range index {
			t.Run(name+"/"+label.File, func(t *testing.T) {
				size := cmp.Or(label.Size, [2]int{120, 40})
				got := c.ReadScreen(screen.Replay(readFixture(t, "screens", name, label.File), size[0], size[1]))
				want := client.Reason(label.Gate)
				if label.Gate == "clear" {
					want = client.ReasonEmpty
				}
				if got.Reason != want || got.Working != (label.Working || want == client.ReasonWorking) {
					t.Errorf("got %+v, want %s", got, want)
				}
				if label.Draft != nil && got.Draft != *label.Draft {
					t.Errorf("draft is %q, want %q", got.Draft, *label.Draft)
				}
				if label.Question != nil && got.Question != *label.Question {
					t.Errorf("question is %q, want %q", got.Question, *label.Question)
				}
			})
		}
	}
}

func TestOtherScreensAreNeverClear(t *testing.T) {
	for name, c := range both() {
		foreign := map[string]string{"claude": "codex", "codex": "claude"}[name]
		for what, output := range map[string]string{
			"blank":        "",
			"shell":        "~/shop\r\n❯ ",
			"plain glyph":  "› ",
			"other client": string(readFixture(t, "screens", foreign, "empty.ansi")),
			"half drawn":   string(readFixture(t, "screens", name, "empty.ansi")) + "\x1b[?2026h",
		} {
			if got := c.ReadScreen(screen.Replay([]byte(output), 120, 40)); got.Clear() {
				t.Errorf("%s takes the %s screen for clear", name, what)
			}
		}
	}
}
