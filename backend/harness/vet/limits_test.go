package vet

import (
	"bytes"
	"testing"

	"belay/fixtures/sized"
)

func TestAPolicyThatIsTooLargeOrTooDeepIsRefused(t *testing.T) {
	if _, err := ParsePolicy(bytes.Repeat([]byte(" "), maxPolicy)); err != nil {
		t.Error(err)
	}
	_, err := ParsePolicy(bytes.Repeat([]byte(" "), maxPolicy+1))
	sized.Refused(t, err, "larger than 1 MiB")
	_, err = ParsePolicy(bytes.Repeat([]byte("["), maxPolicy))
	sized.Refused(t, err, "more than 200 levels")
}
