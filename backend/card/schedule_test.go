package card

import (
	"path/filepath"
	"testing"
	"time"

	"belay/backend/agent"
	"belay/backend/config"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
)

func TestACardParkedBeforeTheClockWasSetBackIsLookedAtAgain(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	s := Service{Agents: &agent.Service{DB: db, Logins: &login.Service{Config: config.Source{Home: home.Dir(t.TempDir())}}}}
	for ahead, staysParked := range map[time.Duration]bool{0: true, time.Hour: false} {
		c, at := card{Step: resting}, time.Now().Add(ahead)
		c.State.V.wait = wait{Waits: forQuota, ParkedAt: at, WakesAt: at.Add(time.Minute)}
		floor, err := s.survey(t.Context(), []card{c}, false)
		if err != nil || floor.Waiting[0].ParkedUntil.IsZero() == staysParked {
			t.Errorf("parked %v ahead, it waits as %+v (%v)", ahead, floor.Waiting, err)
		}
	}
}
