package headless

import "belay/backend/client"

// Outcome is what a run came to.
type Outcome string

// The outcomes, in the order in which Judge tries them.
const (
	LaunchFailed Outcome = "launch_failed"
	AuthFailed   Outcome = "auth_failed"
	Killed       Outcome = "killed"
	Stalled      Outcome = "stalled"
	// Interrupted means that the run's holder was killed, or the machine went down.
	Interrupted Outcome = "interrupted"
	Completed   Outcome = "completed"
	Walled      Outcome = "walled"
	// Transient is an overload or a network error, after which the same login may well work.
	Transient  Outcome = "transient"
	Incomplete Outcome = "incomplete"
	NoProgress Outcome = "no_progress"
	Failed     Outcome = "failed"
)

// Judge is pure. Done says that the run, which is over, left a fresh done marker, and changed that it changed the diff.
func Judge(run Run, done, changed bool) Outcome {
	var class client.Class
	if run.Result.Failure != nil {
		class = run.Result.Failure.Class
	}
	clean := run.State == Exited && run.Code == 0
	switch {
	case run.Stop == StopLaunch:
		return LaunchFailed
	case class == client.ClassAuth:
		return AuthFailed
	case run.Stop == StopAsked:
		return Killed
	case run.Stop != "":
		return Stalled
	case run.State != Exited:
		return Interrupted
	case clean && done:
		return Completed
	case class == client.ClassWall:
		return Walled
	case class == client.ClassTransient:
		return Transient
	case !run.Result.Budget && (!clean || class != "" && class != client.ClassWarning):
		return Failed
	case changed:
		return Incomplete
	}
	return NoProgress
}
