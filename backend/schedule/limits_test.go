package schedule

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"belay/fixtures/sized"
)

func conditionIsRunning() bool {
	stacks := make([]byte, 1<<20)
	return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "schedule.holds.func")
}

func TestAPatternThatBacktracksIsEnded(t *testing.T) {
	condition, err := compile(`/^(a+)+(?=b)\1c$/.test(output)`)
	if err != nil {
		t.Fatal(err)
	}
	_, err = holds(condition, strings.Repeat("a", 60)+"bc", 0)
	sized.Refused(t, err, "ran for over 1s")
	for deadline := time.Now().Add(time.Minute); conditionIsRunning(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it still runs")
		}
	}
}
