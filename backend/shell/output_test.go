package shell

import (
	"io"
	"testing"
)

func TestHeadAndTailKeepOneEndAndTakeAll(t *testing.T) {
	head, tail := Head{Limit: 5}, Tail{Limit: 5}
	for _, piece := range []string{"abc", "", "defghijk", "lm"} {
		if _, err := io.WriteString(io.MultiWriter(&head, &tail), piece); err != nil {
			t.Fatal(err)
		}
	}
	if head.String() != "abcde" || tail.String() != "ijklm" {
		t.Errorf("kept %q and %q", &head, &tail)
	}
}
