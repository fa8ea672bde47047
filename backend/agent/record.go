package agent

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/event"
	"belay/backend/files"
	"belay/backend/store"
)

// recordFile is a copy of an agent's row in its folder. Holders outlive a database that is lost or restored, and
// the records say whose they are.
const recordFile = "agent.json"

// record is not synced to disk: a power cut takes the holder too.
func (s *Service) record(ctx context.Context, a Agent) {
	if a.Login == "" { // A program's arguments may hold secrets.
		a.Args.V = nil
	}
	a.Footprint.V, a.Placement = Footprint{}, Placement{}
	encoded, _ := json.Marshal(a) // All of it is stored as JSON, texts and numbers already.
	path := filepath.Join(s.Home.Agent(a.ID), recordFile)
	s.writingRules.Lock()
	defer s.writingRules.Unlock()
	err := os.WriteFile(path+".new", encoded, 0o600)
	if err == nil {
		err = files.Rename(path+".new", path)
	}
	if err != nil {
		slog.DebugContext(ctx, "an agent's record is out of date", "agent", a.Name, "error", err)
	}
}

// records lists those that can be read, oldest first.
func (s *Service) records() (agents []Agent) {
	folders, _ := os.ReadDir(s.Home.Agent("")) // There may never have been an agent.
	for _, folder := range folders {
		var a Agent
		encoded, err := os.ReadFile(filepath.Join(s.Home.Agent(folder.Name()), recordFile))
		if err == nil && json.Unmarshal(encoded, &a) == nil && a.ID == folder.Name() {
			agents = append(agents, a)
		}
	}
	slices.SortFunc(agents, func(a, b Agent) int { return a.LegStart.Compare(b.LegStart.Time) })
	return agents
}

// Rewound is for a database that has gone back in time, or is new. It brings each agent up to its record, so that
// one that was started or handed off since is supervised as it is now.
func (s *Service) Rewound(ctx context.Context, tx *store.Tx) (err error) {
	for _, a := range s.records() {
		err = errors.Join(err, s.readopt(ctx, tx, a))
	}
	return err
}

func (s *Service) readopt(ctx context.Context, tx *store.Tx, a Agent) error {
	if stored, err := Get(ctx, tx, a.Name); err == nil && stored.LegStart.UnixMilli() > a.LegStart.UnixMilli() {
		a = stored // A full disk kept its record from being written.
	}
	if a.Phase == HandingOff { // No hand-off is left to confirm its leg, or to start one.
		tx.AfterCommit(func() { s.endProbation(ctx, a) })
	}
	a.Phase, a.PhaseDetail, a.Outlook.V = "", "", Outlook{}
	tx.Exec(ctx, `DELETE FROM agents WHERE name = ? AND created_at != ?`, a.Name, a.CreatedAt) // Somebody else had the name.
	known := tx.Exec(ctx, `UPDATE agents SET id = ?, token_hash = ? WHERE name = ?`, a.ID, a.TokenHash, a.Name)
	found := s.Events.Append(ctx, tx, event.Entry{Type: "agent.updated", Agent: a.Name, Text: "Taken up again, after a change of database"})
	if !known {
		a.FirstEvent = found
		insertAgent(ctx, tx, a)
	}
	tx.Exec(ctx, `INSERT OR REPLACE INTO legs VALUES (?, ?, ?, ?, ?, ?)`, a.Name, a.Leg, a.Login, a.Args, a.LegStart, a.Progress)
	s.save(ctx, tx, a, a)
	if known {
		return nil
	} else if a.Progress.ConversationID != "" {
		a.recordConversation(ctx, tx, true)
	}
	return s.Created(ctx, tx, a)
}

// endProbation lets a leg that runs carry on. With none, the agent ends, and `belay restore` can bring it back.
func (s *Service) endProbation(ctx context.Context, a Agent) {
	holder := s.Holder(a)
	info, err := holder.Info(ctx)
	if err == nil && info.LegPID != 0 {
		err = holder.Confirm(ctx, info.Leg)
	} else if err == nil {
		err = holder.Close(ctx, 1)
	}
	if err != nil {
		slog.WarnContext(ctx, "an agent was in mid hand-off", "agent", a.Name, "error", err)
	}
}
