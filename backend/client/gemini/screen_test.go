package gemini

import (
	"strings"
	"testing"

	"belay/backend/client"
	"belay/backend/screen"
)

func TestAnOldFooterUnderTheFooterIsNoMenu(t *testing.T) {
	const footer = " workspace (/directory)   branch\r\n /home/dev/shop           main\r\n"
	output := strings.Repeat("─", 50) + "\r\n > a draft\r\n" + strings.Repeat("─", 50) + "\r\n" + footer + "\r\n" + footer + "\x1b[2;11H"
	if got := (Client{}).ReadScreen(screen.Replay([]byte(output), 50, 12)); got.Reason != client.ReasonDraft || got.Draft != "a draft" {
		t.Errorf("got %+v", got)
	}
}
