package agent

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"belay/backend/agent/offer"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/files"
	"belay/backend/screen"
	"belay/backend/terminal"
)

type timedFact struct {
	at   time.Time
	fact client.Fact
	// offer, in place of a fact, is the id of one that a hook took.
	offer string
}

// news is what has been reported of an agent since it was last stored.
type news struct {
	facts []timedFact
	// closed is the agent's exit code, once its holder has closed in good order.
	closed *int
	// started and exited tell of the current leg's program.
	started, exited bool
}

// readNews moves a's places in the journal and the transcript past what it returns.
func readNews(a *Agent, holder terminal.Holder, runtimeFile string, zone *time.Location) (n news, err error) {
	entries, err := holder.Journal(a.JournalSeq)
	if err != nil {
		return n, err
	}
	for _, entry := range entries {
		a.JournalSeq = entry.Seq
		if entry.Kind == terminal.Closed && entry.Leg != "" { // With no leg there is no exit code, and the agent is lost.
			n.closed = &entry.Code
		} else if entry.Leg == a.LegID() {
			n.addEntry(a, entry)
		}
	}
	if reader, reads := a.Login.Client().(client.TranscriptReader); reads && a.Progress.Transcript != "" {
		err = n.addRecords(&a.Progress, reader, zone)
	}
	n.addRuntimeEvents(&a.Progress, runtimeFile)
	slices.SortStableFunc(n.facts, func(x, y timedFact) int { return x.at.Compare(y.at) })
	n.followClock(&a.Progress, clock.Now())
	return n, err
}

func (n *news) addEntry(a *Agent, entry terminal.Entry) {
	p := &a.Progress
	reporter, reports := a.Login.Client().(client.Reporter)
	var facts []client.Fact
	switch {
	case entry.Kind == terminal.Started:
		p.PID, n.started = entry.PID, true
	case entry.Kind == terminal.Exited:
		p.Exit, p.ExitAsked, n.exited = &entry.Code, entry.Ended, true
	case entry.Kind == terminal.Hook && reports:
		facts = n.addReceipt(entry, reporter.ReadHook(entry.Payload))
	case entry.Kind == terminal.StatusLine && reports:
		facts, p.HasStatusLine, p.StatusAt = reporter.ReadStatusLine(entry.Payload), true, entry.At
	}
	for _, fact := range facts {
		seen, names := fact.(client.ConversationSeen)
		if !names {
			n.facts = append(n.facts, timedFact{at: entry.At, fact: fact})
			continue
		}
		if seen.Transcript != "" && seen.Transcript != p.Transcript {
			p.Transcript, p.Offset, p.Since = seen.Transcript, 0, a.LegStart.Time
			if p.ReadUntil.After(p.Since) || p.Since.After(entry.At) && !p.ReadUntil.IsZero() { // The clock may have been set back.
				p.Since = p.ReadUntil.Add(time.Millisecond)
			}
		}
		if seen.ID != "" {
			p.ConversationID = seen.ID
		}
	}
}

// addReceipt returns the facts that still hold if the hook took an offer: one taken as a turn ends makes it go on.
func (n *news) addReceipt(entry terminal.Entry, facts []client.Fact) []client.Fact {
	receipt := offer.ReceiptIn(entry.Payload)
	if receipt.ID != "" {
		n.facts = append(n.facts, timedFact{at: entry.At, offer: receipt.ID})
	}
	return slices.DeleteFunc(facts, func(fact client.Fact) bool {
		_, ends := fact.(client.TurnEnded)
		return ends && receipt.Moment == client.TurnEnd
	})
}

func (n *news) addRuntimeEvents(p *Progress, path string) {
	now := clock.Now()
	// The file is optional, and a plugin's to spoil.
	p.RuntimeOffset, _ = files.Lines(path, p.RuntimeOffset, func(line []byte) {
		if at, fact := readRuntimeEvent(line); fact != nil {
			if at.IsZero() || at.After(now) {
				at = now
			}
			n.facts = append(n.facts, timedFact{at: at, fact: fact})
		}
	})
}

// addScreen adds what a client tells in no other way than on its screen.
func (n *news) addScreen(a Agent, snapshot screen.Snapshot, prompt client.Prompt, zone *time.Location) {
	now, p := clock.Now(), a.Progress
	if failer, shows := a.Login.Client().(client.ScreenFailer); shows {
		if failure, found := failer.ReadFailure(snapshot, now.In(zone)); found && failure.Class == client.ClassWall {
			if p.Wall == nil || p.TurnOpen {
				n.facts = append(n.facts, timedFact{at: now, fact: client.Failed{Failure: failure}})
			}
			return
		}
	}
	if _, reports := a.Login.Client().(client.Reporter); !reports && prompt.Working && !p.TurnOpen && len(n.facts) == 0 {
		n.facts = append(n.facts, timedFact{at: now, fact: client.TurnStarted{}})
	}
}

func (n *news) addRecords(p *Progress, reader client.TranscriptReader, zone *time.Location) (err error) {
	if p.Offset == 0 && p.Transcript == p.Carried.Transcript {
		p.Offset = p.Carried.Size
	}
	if p.Since.After(clock.Now().Add(clientRounding)) { // The clock was set back, so the offset alone tells what is new.
		p.Since = time.Time{}
	}
	p.Offset, err = files.Lines(p.Transcript, p.Offset, func(line []byte) {
		at, facts := reader.ReadRecord(line, zone)
		if at.IsZero() {
			at = p.ReadUntil
		}
		if at.Before(p.Since) {
			return
		}
		p.ReadUntil = at
		for _, fact := range facts {
			n.facts = append(n.facts, timedFact{at: at, fact: fact})
		}
	})
	if errors.Is(err, fs.ErrNotExist) { // Clients name their transcript before they write it.
		return nil
	}
	return err
}
