package login

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"belay/backend/client"
)

// Readiness is whether a login could take over in a place.
type Readiness struct {
	// Problem is "" when it could, and otherwise names the cause and the next step.
	Problem string
	Metered bool
}

// How old a passed sign-in check may be. Asking starts the client, which takes a good part of a second.
const (
	Fresh  time.Duration = 0
	Recent               = 10 * time.Minute
)

type checkKey [sha256.Size]byte

type passedCheck struct {
	status client.LoginStatus
	at     time.Time
}

// Check finds out whether a login is installed, signed in and trusts the folder.
func (s *Service) Check(ctx context.Context, id ID, place Place, maxAge time.Duration) Readiness {
	opened, err := s.Open(ctx, id, place)
	if err != nil {
		return Readiness{Problem: err.Error()}
	}
	status, err := s.status(ctx, opened, maxAge)
	if err != nil {
		return Readiness{Problem: fmt.Sprintf("%s did not say whether it is signed in: %v", id.Title(), err)}
	} else if !status.SignedIn {
		return Readiness{Problem: fmt.Sprintf("%s is not signed in; %s", id.Title(), status.Remedy)}
	}
	ready := Readiness{Metered: status.Metered}
	if truster, asks := opened.Client.(client.FolderTruster); asks {
		if trusts, err := truster.Trusts(opened.Login); err != nil {
			ready.Problem = fmt.Sprintf("the settings of %s cannot be read: %v", id.Title(), err)
		} else if !trusts {
			ready.Problem = fmt.Sprintf("%s does not trust this folder; run `belay trust` in it", id.Title())
		}
	}
	return ready
}

func (s *Service) status(ctx context.Context, opened Opened, maxAge time.Duration) (client.LoginStatus, error) {
	stable := opened.Env.Without("PWD", "OLDPWD", "_")
	key := checkKey(sha256.Sum256([]byte(opened.Program + "\x00" + strings.Join(stable, "\x00"))))
	if kept, ok := s.signedIn.Load(key); ok {
		if passed, _ := kept.(passedCheck); time.Since(passed.at) < maxAge {
			return passed.status, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	status, err := opened.Client.CheckLogin(ctx, opened.Login)
	s.signedIn.Delete(key)
	if err == nil && status.SignedIn {
		s.signedIn.Store(key, passedCheck{status, time.Now()})
	}
	return status, err
}
