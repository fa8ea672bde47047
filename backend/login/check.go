package login

import (
	"context"
	"fmt"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/plain"
	"belay/backend/store"
)

// Readiness is whether a login could take over in a place.
type Readiness struct {
	// Problem is "" when it could, and otherwise names the cause and the next step.
	Problem string
	// Missing means that the client is not installed.
	Missing bool
	client.LoginStatus
}

// Check finds out whether a login is installed, signed in and, if the place has a folder, trusts it.
func (s *Service) Check(ctx context.Context, id ID, place Place, maxAge time.Duration) Readiness {
	if _, err := Program(id.Client(), place); err != nil {
		return Readiness{Problem: err.Error(), Missing: true}
	}
	opened, err := s.Open(ctx, id, place)
	if err != nil {
		return Readiness{Problem: err.Error()}
	}
	status, err := s.status(ctx, opened, maxAge)
	ready := Readiness{LoginStatus: status}
	truster, asks := opened.Client.(client.FolderTruster)
	switch {
	case err != nil:
		ready.Problem = fmt.Sprintf("%s did not say whether it is signed in: %v", id.Title(), err)
	case !status.SignedIn && id.Name() != DefaultName:
		ready.Problem = fmt.Sprintf("%s is not signed in; run `belay login signin %s`", id.Title(), id)
	case !status.SignedIn:
		ready.Problem = fmt.Sprintf("%s is not signed in; %s", id.Title(), status.Remedy)
	case asks && place.Dir != "":
		if trusts, err := truster.Trusts(opened.Login); err != nil {
			ready.Problem = fmt.Sprintf("the settings of %s cannot be read: %v", id.Title(), err)
		} else if !trusts {
			ready.Problem = fmt.Sprintf("%s does not trust this folder; run `belay trust` in it", id.Title())
		}
	}
	return ready
}

func (s *Service) status(ctx context.Context, opened Opened, maxAge time.Duration) (client.LoginStatus, error) {
	if past, stands := s.recall(ctx, opened, maxAge); stands {
		return past.status, past.err
	}
	limited, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	status, err := opened.Client.CheckLogin(limited, opened.Login)
	if ctx.Err() != nil {
		return status, ctx.Err()
	}
	status.Account, status.Plan = plain.Line(status.Account, 100), plain.Line(status.Plan, 40)
	s.remember(opened, status, err)
	if err != nil || !status.SignedIn {
		return status, err
	}
	return status, s.DB.Write(ctx, func(tx *store.Tx) error {
		if tx.Exec(ctx, `INSERT INTO accounts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET account = ?2, plan = ?3
			WHERE (account, plan) != (?2, ?3)`, opened.ID, status.Account, status.Plan) {
			s.Events.Append(ctx, tx, event.Entry{
				Type: "login.seen", Text: opened.ID.Title() + " is signed in", Data: event.Data{"login": opened.ID},
			})
		}
		return nil
	})
}

// Account is who a login was last found to be signed in as.
type Account struct{ Account, Plan string }

// AccountOf starts no process. Seen is false for a login that has never been found signed in.
func (s *Service) AccountOf(ctx context.Context, id ID) (account Account, seen bool, err error) {
	return store.One[Account](ctx, s.DB, `SELECT account, plan FROM accounts WHERE login = ?`, id)
}

// Describe checks some logins at once.
func (s *Service) Describe(ctx context.Context, ids []ID, place Place) []wire.Login {
	rows := make([]wire.Login, len(ids))
	var checks sync.WaitGroup
	for i, id := range ids {
		checks.Go(func() {
			ready := s.Check(ctx, id, place, Fresh)
			own, _ := s.named(ctx, id) // A default login has no row.
			rows[i] = wire.Login{
				Login: string(id), Client: id.ClientName(), Name: id.Name(), Title: id.Title(), Home: wire.OrNil(own.Home),
				Installed: !ready.Missing, SignedIn: ready.SignedIn, Metered: ready.Metered,
				Account: wire.OrNil(ready.Account), Plan: wire.OrNil(ready.Plan), Problem: wire.OrNil(ready.Problem),
			}
		})
	}
	checks.Wait()
	return rows
}
