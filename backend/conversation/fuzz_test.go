package conversation_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// Whatever a transcript holds, its pages are the same from either end, and can be sent.
func FuzzPages(f *testing.F) {
	samples := []string{"claude/transcript", "codex/rollout", "gemini/chat", "pi/session", "grok/updates"}
	for i, sample := range samples {
		data, err := os.ReadFile("../../fixtures/samples/" + sample + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), string(data))
	}
	f.Add(uint8(3), pi("a", "b", "user", "One")+pi("b", "a", "assistant", "Two")+pi("a", "a", "user", "Three"))
	f.Fuzz(func(t *testing.T, sample uint8, transcript string) {
		w, id := newWorld(t), strings.Replace(samples[int(sample)%len(samples)], "/", ":", 1)
		w.put(id, transcript)
		_, err := json.Marshal(w.all(id, 7))
		w.must(err)
	})
}
