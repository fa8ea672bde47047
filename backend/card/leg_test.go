package card

import (
	"strconv"
	"strings"
	"testing"

	"belay/backend/client"
	"belay/backend/headless"
	"belay/backend/login"
)

func TestOnlyAConversationThatWasCutShortIsResumed(t *testing.T) {
	for history, want := range map[string]string{
		"":                                 " ",
		"claude walled":                    "1 kept",
		"claude killed":                    "1 kept",
		"claude walled,codex failed":       "1 returning",
		"codex walled":                     " ",
		"claude no_progress":               " ",
		"claude walled,claude failed":      " ",
		"claude walled,claude interrupted": "2 kept",
	} {
		var legs []leg
		for i, each := range strings.FieldsFunc(history, func(r rune) bool { return r == ',' }) {
			name, outcome, _ := strings.Cut(each, " ")
			l := leg{Login: login.ID(name + ":default")}
			l.Run.V = legRun{Outcome: headless.Outcome(outcome), Conversation: client.ConversationSeen{ID: strconv.Itoa(i + 1)}}
			legs = append(legs, l)
		}
		if seen, arrival := resumable(legs, "claude:work"); seen.ID+" "+string(arrival) != want {
			t.Errorf("after %q: got %q %q, want %q", history, seen.ID, arrival, want)
		}
	}
}

func TestSuccessStandsInForAForgottenMarker(t *testing.T) {
	for _, c := range []struct {
		result             client.Result
		changed, delivered bool
		want               headless.Outcome
	}{
		{client.Result{Finished: true}, true, true, headless.Completed},
		{client.Result{Finished: true}, false, true, headless.Completed},
		{client.Result{Finished: true}, false, false, headless.NoProgress},
		{client.Result{}, true, true, headless.Incomplete},
		{client.Result{Finished: true, Budget: true}, true, true, headless.Incomplete},
		{client.Result{Finished: true, Failure: &client.Failure{Class: client.ClassWall}}, true, true, headless.Walled},
	} {
		run := headless.Run{Result: c.result}
		if run.State = headless.Exited; judge(run, false, c.changed, c.delivered) != c.want {
			t.Errorf("%+v: got %s", c, judge(run, false, c.changed, c.delivered))
		}
	}
}
