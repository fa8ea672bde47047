package agent

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"belay/backend/client"
)

func TestATurnBeginsAfterTheClockIsSetBack(t *testing.T) {
	now := time.Now()
	ahead, after := now.Add(time.Hour), now.Add(-time.Second)
	p := Progress{Turns: 1, TurnOpen: true, TurnStart: ahead}
	n := news{facts: []timedFact{{at: after, fact: client.TurnStarted{}}, {at: ahead.Add(time.Second), fact: client.TurnEnded{}}}}
	n.followClock(&p, now)
	for _, each := range n.facts {
		if each.fact == (client.TurnEnded{}) {
			p.endTurn(each.at)
		} else {
			p.startTurn(each.at)
		}
	}
	if p.Turns != 2 || !p.TurnOpen || !p.TurnStart.Equal(after) {
		t.Errorf("the second turn is not open: %+v", p)
	}
}

// stampedLines reads a transcript whose records are only times.
type stampedLines struct{ client.TranscriptReader }

func (stampedLines) ReadRecord(line []byte, _ *time.Location) (time.Time, []client.Fact) {
	at, _ := time.Parse(time.DateTime, string(line[:len(time.DateTime)]))
	return at, []client.Fact{client.Replied{}}
}

func TestOnlyNewRecordsAreNewsAfterTheClockIsSetBack(t *testing.T) {
	now := time.Now().UTC().Truncate(time.Second)
	history := now.Add(time.Hour).Format(time.DateTime) + "\n"
	for _, since := range []time.Time{now, now.Add(2 * time.Hour)} { // The leg began after the change, or before it.
		path := filepath.Join(t.TempDir(), "transcript")
		write := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		write(history)
		p := Progress{Transcript: path, Since: since, Carried: CarriedOf(client.ConversationSeen{Transcript: path})}
		write(history + now.Format(time.DateTime) + "\n")
		var n news
		if err := n.addRecords(&p, stampedLines{}, time.UTC); err != nil || len(n.facts) != 1 || !n.facts[0].at.Equal(now) {
			t.Errorf("since %v, the news is %+v (%v)", since, n.facts, err)
		}
	}
}
