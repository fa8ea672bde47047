// Package doctor looks at what Belay depends on. It needs no daemon, and changes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"belay/backend/backup"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/plain"
)

// Status says how much a finding matters.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Note    Status = "note"    // nothing is wrong
	Warning Status = "warning" // Belay works, but for one part
	Fault   Status = "fault"   // Belay fails, or is not safe
)

// Finding is the result of one check.
type Finding struct {
	Check  string  `json:"check"`
	Status Status  `json:"status"`
	Detail string  `json:"detail"`
	Remedy *string `json:"remedy"`
}

func found(check string, status Status, format string, args ...any) Finding {
	return Finding{Check: check, Status: status, Detail: plain.Line(fmt.Sprintf(format, args...), 600)}
}

func (f Finding) remedy(format string, args ...any) Finding {
	f.Remedy = new(fmt.Sprintf(format, args...))
	return f
}

// Exam is one run of the checks.
type Exam struct {
	Config    config.Source
	Databases backup.Set
	Dir       string
	Env       environ.Env
	// Patience is how long any one program or server may take to answer.
	Patience time.Duration

	settings config.Settings
}

// Run makes every check.
func (e Exam) Run(ctx context.Context) []Finding {
	settings := e.readSettings()
	return together([]func(context.Context) []Finding{
		e.clients, e.single(e.git), e.desktop, e.single(e.startAtLogin), e.single(e.keepAwake), e.single(e.daemon),
		func(context.Context) []Finding { return []Finding{settings, e.stateFolder()} }, e.databases, e.backups,
	}, func(check func(context.Context) []Finding) []Finding { return check(ctx) })
}

// single gives a check with one finding its time limit.
func (e Exam) single(check func(context.Context) Finding) func(context.Context) []Finding {
	return func(ctx context.Context) []Finding {
		ctx, cancel := context.WithTimeout(ctx, e.Patience)
		defer cancel()
		return []Finding{check(ctx)}
	}
}

// together checks some things at once, and keeps their order.
func together[T any](things []T, check func(T) []Finding) []Finding {
	results := make([][]Finding, len(things))
	var checks sync.WaitGroup
	for i, each := range things {
		checks.Go(func() { results[i] = check(each) })
	}
	checks.Wait()
	return slices.Concat(results...)
}
