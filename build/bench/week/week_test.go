package week_test

import (
	"os"
	"strings"
	"testing"

	"belay/build/bench/week"
)

func TestTheManualGivesTheCurrentFigure(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/performance.md")
	if report := week.Report(); err != nil || !strings.Contains(string(manual), report) {
		t.Errorf("docs/performance.md should say %q (%v)", report, err)
	}
}
