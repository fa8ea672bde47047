//go:build unix

package clients_test

import (
	"regexp"
	"strings"
	"testing"

	"belay/backend/client"
	"belay/fixtures/modelmock"
)

func TestRealGrokTakesItsKeys(t *testing.T) {
	r := newRig(t, "grok")
	keys := r.Keys()
	press := func(key client.Key) { r.press(string(key.In(r.screen.Snapshot().Modes))) }
	r.mock.Script("grok", modelmock.State{Text: "Ready."}, modelmock.State{Mode: modelmock.Hang})
	r.start(client.LaunchRequest{Prompt: "Add checkout", Level: client.LevelAsk})
	r.awaitSaid("Ready.")

	label := regexp.MustCompile(`^(?:` + keys.PasteLabel + `)$`)
	for _, long := range []string{strings.Repeat("A line\r", 30), strings.Repeat("A word ", 3000)} {
		r.press("\x1b[200~" + long + "\x1b[201~")
		r.until("the label of a paste", func() (bool, any) {
			prompt := r.prompt()
			return prompt.Reason == client.ReasonDraft && label.MatchString(prompt.Draft), prompt
		})
		press(keys.Clear)
		r.awaitScreen(client.ReasonEmpty)
	}

	r.say("Wait here")
	r.awaitRequest("Wait here")
	r.awaitScreen(client.ReasonWorking)
	press(keys.Interrupt)
	r.until("the prompt to come back to the box", func() (bool, any) {
		prompt := r.prompt()
		return !prompt.Working && prompt.Draft == "Wait here", prompt
	})
	press(keys.Clear)
	r.awaitScreen(client.ReasonEmpty)
}
