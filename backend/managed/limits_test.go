package managed

import (
	"strings"
	"testing"

	"belay/fixtures/sized"
)

func TestAFileThatIsTooLargeOrTooDeepIsRefused(t *testing.T) {
	_, err := read(sized.File(t, newRig(t).path("settings.json"), "{}", maxFileSize+1), JSONMember)
	sized.Refused(t, err, "larger than 64 MiB")
	_, err = parseJSON(`{"a":`+strings.Repeat("[", 200)+strings.Repeat("]", 200)+"}", &holding{})
	sized.Refused(t, err, "more than 200 levels")
}
