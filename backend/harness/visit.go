package harness

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/portable"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/harness/vet"
	"belay/backend/login"
	"belay/backend/managed"
)

// visit is the last recorded look at a destination.
type visit struct {
	place  login.Place
	bundle *bundle
	seen   stamps
	report wire.HarnessReport
	wrote  bool // it was a sync, and no mere check
}

// stands reports whether a new look would find nothing to write, and give the same report.
func (v visit) stands(b *bundle, p pass) bool {
	r := v.report
	if v.needsOwner() && p.writes && !v.wrote { // A hand edit has yet to be backed up.
		return false
	}
	return wire.Or(r.Fingerprint, "") == b.Fingerprint && len(r.Stale)+len(r.Written)+len(r.Backups) == 0 &&
		slices.Equal(v.place.Env, p.place.Env) && v.seen.hold()
}

func (v visit) needsOwner() bool {
	return v.report.State == wire.HarnessAttention || v.report.State == wire.HarnessError
}

// visit checks or syncs one destination. Trouble is the report's state.
func (s *Service) visit(ctx context.Context, p pass, d destination, captured func() (*bundle, error)) (wire.HarnessReport, []wire.HarnessDiff) {
	f, seen := facts{login: d.owner, source: p.Source}, stamps{}
	if _, takes := d.client.(portable.Destination); !takes {
		f.unsupported = "Belay cannot carry a harness to " + d.owner.Title()
	} else if program, err := login.Program(d.client, p.place); err != nil {
		f.unsupported = err.Error()
	} else if !f.isSource() {
		if f.bundle, f.err = captured(); f.err == nil {
			if last := s.visits[d.owner]; p.trustsMetadata && last.stands(f.bundle, p) {
				last.bundle = f.bundle
				s.visits[d.owner] = last
				return last.report, nil
			}
			f.err = s.carry(p, d, program, seen, &f)
		}
	}
	report := judge(f)
	if err := s.record(ctx, p, &report, f.sourceNotes); err != nil {
		report = judge(facts{login: d.owner, source: p.Source, err: err})
	}
	if p.records {
		s.remember(d.owner, visit{p.place, f.bundle, seen, report, p.writes})
	}
	return report, diffsOf(f)
}

func (s *Service) remember(owner login.ID, v visit) {
	if s.visits[owner] = v; v.bundle == nil {
		delete(s.visits, owner)
	} else if v.needsOwner() {
		s.recheck.Poke()
	}
}

// carry ports the bundle, and checks or writes its pieces. What it learns goes into f.
func (s *Service) carry(p pass, d destination, program string, seen stamps, f *facts) (err error) {
	defer survive(d.client, &err)
	policy, err := s.portPolicy(seen)
	if err != nil {
		return err
	}
	taker, _ := d.client.(portable.Destination)
	f.holds = taker.Holds()
	offered, excluded := policy.Apply(f.bundle.Harness)
	f.offered, f.sourceNotes = offered, slices.Concat(excluded, policy.Excuse(f.bundle.Notes))
	request := portable.PortRequest{
		Harness: f.offered, Disk: notingDisk{s.keeper.View(), seen}, Belay: s.belay, Ladder: policy.Ladder(d.client.Name()),
		Login: client.Login{Program: program, Env: p.place.Env.With(d.homeEnv...), Dir: p.place.Env.UserHome()},
	}
	f.port = spareSource(taker.Port(request), request, f.bundle, seen)
	pieces := make([]managed.Piece, len(f.port.Placements))
	for i, placement := range f.port.Placements {
		pieces[i] = placement.Piece
		seen.note(placement.Piece.Path)
	}
	if p.writes {
		f.disk, err = s.keeper.Apply(string(d.owner), pieces, p.force)
	} else {
		f.disk, err = s.keeper.Check(string(d.owner), pieces)
	}
	for _, result := range f.disk.Unwanted {
		seen.note(result.Piece.Path)
	}
	return err
}

func (s *Service) portPolicy(seen stamps) (policy vet.Policy, err error) {
	path := s.file("policy.json")
	seen.note(path)
	text, err := files.ReadText(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		policy, err = vet.ParsePolicy(text)
	}
	if err != nil {
		return policy, fault.New(fault.Failed, "%s cannot be used (%s); correct or delete it", path, scrub(err.Error()))
	}
	return policy, nil
}

// diffsOf joins the diffs of each file's pieces.
func diffsOf(f facts) (diffs []wire.HarnessDiff) {
	at := map[string]int{}
	for _, result := range slices.Concat(f.disk.Results, f.disk.Unwanted) {
		if result.Diff == "" || result.State != managed.Stale && result.State != managed.Edited {
			continue
		}
		path := result.Piece.Path
		if _, listed := at[path]; !listed {
			at[path], diffs = len(diffs), append(diffs, wire.HarnessDiff{Login: string(f.login), Path: path})
		}
		diffs[at[path]].Diff += result.Diff
	}
	return diffs
}
