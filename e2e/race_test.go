package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/frame"
	"belay/fixtures/rig"
)

var raceMessages = flag.Int("messages", 60, "how many messages race the typist")

// typeAway types lines as a person does, with pauses before, inside and after each, until told to stop.
func typeAway(person *rig.Terminal, stop *atomic.Bool) (lines []string) {
	random := rand.New(rand.NewPCG(4, 9))
	pause := func(most int) { time.Sleep(time.Duration(random.IntN(most)) * time.Millisecond) }
	for !stop.Load() {
		line := fmt.Sprint("typed ", len(lines))
		for _, key := range line {
			person.Type(string(key))
			if pause(15); random.IntN(40) == 0 {
				pause(700)
			}
		}
		person.Type("\r")
		lines = append(lines, line)
		pause(2000)
	}
	return lines
}

// Pi is the client here because it starts and answers quickest.
func TestMessagesRaceATypist(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Patience += time.Duration(*raceMessages) * time.Second // The typist stays attached throughout.
	r.Start("pi", "shop")
	person, stop, typed := r.Terminal("attach", "shop"), new(atomic.Bool), make(chan []string, 1)
	person.Until("mock")
	defer stop.Store(true)
	go func() { typed <- typeAway(person, stop) }()

	var sent []string
	for i := range *raceMessages {
		body := fmt.Sprint("message ", i)
		outcome, err := local.Client{Home: r.State}.Send(t.Context(), wire.NewMessage{To: "shop", Text: body})
		r.Must(err)
		sent = append(sent, frame.Wrap(outcome[0].ID, "owner", "shop", body))
		if i%10 == 9 { // A short queue keeps each wait within its patience.
			untilStatus(r, outcome[0].ID-5, "delivered")
		}
	}
	r.Until("the inbox is empty", func() bool { return len(rig.JSON[[]wire.Message](r, "inbox")) == 0 })
	stop.Store(true)
	lines := <-typed
	// A message may follow the last line into the same request, so the whole of the request is searched.
	r.Until("the model has the last line and the last message", func() bool {
		requests := r.Asked("pi", "")
		body := requests[len(requests)-1].Body
		return strings.Contains(body, lines[len(lines)-1]+`"`) && strings.Contains(body, fmt.Sprint("message ", len(sent)-1))
	})
	r.UntilState("shop", "idle")

	requests, typedLine := r.Asked("pi", ""), regexp.MustCompile(`^typed \d+$`)
	var gotMessages, gotLines []string
	for _, text := range gjson.Get(requests[len(requests)-1].Body, `input.#(role=="user")#.content.0.text`).Array() {
		if typedLine.MatchString(text.Str) {
			gotLines = append(gotLines, text.Str)
		} else {
			gotMessages = append(gotMessages, strings.TrimSpace(text.Str))
		}
	}
	if !slices.Equal(gotMessages, sent) || !slices.Equal(gotLines, lines) {
		t.Errorf("of %d messages and %d lines, the model got:\n%q\n%q", len(sent), len(lines), gotMessages, gotLines)
	}
	t.Logf("%d messages raced %d typed lines", len(sent), len(lines))
}
