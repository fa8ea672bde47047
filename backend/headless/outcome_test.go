package headless

import (
	"testing"

	"belay/backend/client"
	"belay/backend/terminal"
)

func TestJudge(t *testing.T) {
	for i, c := range []struct {
		want                  Outcome
		stop                  terminal.Stop
		class                 client.Class
		code                  int
		lost                  bool
		done, changed, budget bool
	}{
		{want: LaunchFailed, stop: StopLaunch, code: 127},
		{want: AuthFailed, class: client.ClassAuth, done: true},
		{want: Killed, stop: StopAsked, done: true},
		{want: Stalled, stop: StopIdle, done: true},
		{want: Stalled, stop: StopTime, class: client.ClassTransient, code: 143},
		{want: Interrupted, lost: true, done: true},
		{want: Completed, done: true, class: client.ClassWall},
		{want: Walled, class: client.ClassWall, changed: true},
		{want: Walled, class: client.ClassWall, code: 1, done: true},
		{want: Transient, class: client.ClassTransient, code: 1},
		{want: Failed, code: 1, done: true, changed: true},
		{want: Failed, class: client.ClassContext},
		{want: Incomplete, changed: true},
		{want: Incomplete, changed: true, budget: true, code: 1},
		{want: NoProgress},
	} {
		run := Run{Result: client.Result{Budget: c.budget}}
		if run.State, run.Stop, run.Code = Exited, c.stop, c.code; c.lost {
			run.State = Lost
		}
		if c.class != "" {
			run.Result.Failure = &client.Failure{Class: c.class}
		}
		if got := Judge(run, c.done, c.changed); got != c.want {
			t.Errorf("case %d, %+v, is %s", i, c, got)
		}
	}
}
