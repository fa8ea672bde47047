package conversation_test

import (
	"strings"
	"testing"

	"belay/backend/history/stores"
	"belay/fixtures/sized"
)

func TestALineThatIsTooLongOrTooDeepIsMarked(t *testing.T) {
	w, first := newWorld(t), pi("a", "", "user", "One")
	path := sized.File(t, w.put("pi:a"), first, int64(len(first))+stores.MaxRecord+1)
	w.add(path, "\n", `{"a":`+strings.Repeat("[", 10_000)+strings.Repeat("]", 10_000)+"}\n", pi("b", "a", "assistant", "Two"))
	parts := w.all("pi:a", 100)
	if w.equal(parts, "> One|[malformed]|[malformed]|Two"); !strings.Contains(parts[1].Text, "over 128 MiB") {
		t.Errorf("the long line is shown as %.100q", parts[1].Text)
	}
}
