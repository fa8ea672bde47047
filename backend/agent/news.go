package agent

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"belay/backend/client"
	"belay/backend/files"
	"belay/backend/terminal"
)

type timedFact struct {
	at   time.Time
	fact client.Fact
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
func readNews(a *Agent, holder terminal.Holder, zone *time.Location) (n news, err error) {
	entries, err := holder.Journal(a.JournalSeq)
	if err != nil {
		return n, err
	}
	for _, entry := range entries {
		a.JournalSeq = entry.Seq
		if entry.Kind == terminal.Closed {
			n.closed = &entry.Code
		} else if entry.Leg == a.LegID() {
			n.addEntry(a, entry)
		}
	}
	if reader, reads := a.Login.Client().(client.TranscriptReader); reads && a.Progress.Transcript != "" {
		err = n.addRecords(&a.Progress, reader, zone)
	}
	slices.SortStableFunc(n.facts, func(x, y timedFact) int { return x.at.Compare(y.at) })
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
		facts = reporter.ReadHook(entry.Payload)
	case entry.Kind == terminal.StatusLine && reports:
		facts = reporter.ReadStatusLine(entry.Payload)
	}
	for _, fact := range facts {
		seen, names := fact.(client.ConversationSeen)
		if !names {
			n.facts = append(n.facts, timedFact{entry.At, fact})
			continue
		}
		if seen.Transcript != "" && seen.Transcript != p.Transcript {
			p.Transcript, p.Offset, p.Since = seen.Transcript, 0, a.LegStart.Time
			if p.ReadUntil.After(p.Since) {
				p.Since = p.ReadUntil.Add(time.Millisecond)
			}
		}
		if seen.ID != "" {
			p.ConversationID = seen.ID
		}
	}
}

func (n *news) addRecords(p *Progress, reader client.TranscriptReader, zone *time.Location) (err error) {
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
			n.facts = append(n.facts, timedFact{at, fact})
		}
	})
	if errors.Is(err, fs.ErrNotExist) { // Clients name their transcript before they write it.
		return nil
	}
	return err
}
