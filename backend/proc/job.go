package proc

import "belay/backend/environ"

const jobVar = "BELAY_JOB"

// Job is a mark in the environment of some processes, by which they are found even after their starter was killed.
// Unlike a Tree, it suits a process that runs many programs.
type Job string

// Env is the environment to start the job's programs with.
func (j Job) Env(env environ.Env) environ.Env { return env.Without(detachedVar).With(j.entry()) }

func (j Job) entry() string { return jobVar + "=" + string(j) }
