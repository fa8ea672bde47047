package login

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
)

// How old a sign-in check may be. Asking starts the client, which takes a good part of a second.
const (
	Fresh  time.Duration = 0
	Recent               = 10 * time.Minute
	// Unchanged is Fresh, but takes a check that passed, if nothing that the client looks at has changed since.
	Unchanged time.Duration = -1
	// Advisory is Recent, but takes a check that passed in any shell like this one, and then repeats it a little later.
	// It is for advice that a person should not have to wait for.
	Advisory time.Duration = -2
)

const (
	// A check that did not pass is soon out of date, since somebody is probably signing in.
	failedCheckLife = 20 * time.Second
	recheckAfter    = 10 * time.Second
)

type checkKey [sha256.Size]byte

type pastCheck struct {
	status client.LoginStatus
	err    error
	at     time.Time
	files  string // as signInFiles described them
}

func (p pastCheck) passed() bool { return p.err == nil && p.status.SignedIn }

func (s *Service) remember(opened Opened, status client.LoginStatus, err error) {
	past := pastCheck{status, err, clock.Now(), signInFiles(opened)}
	s.checks.Store(sameShell(opened), past)
	s.checks.Store(likeShells(opened), past)
}

// recall finds a check that still stands.
func (s *Service) recall(ctx context.Context, opened Opened, maxAge time.Duration) (past pastCheck, stands bool) {
	past, known := s.pastCheck(sameShell(opened))
	switch maxAge {
	case Unchanged:
		return past, past.passed() && past.files != "" && past.files == signInFiles(opened)
	case Advisory:
		if past, stands := s.recall(ctx, opened, Recent); stands {
			return past, true
		}
		past, _ = s.pastCheck(likeShells(opened))
		if stands = past.passed() && !past.status.Metered; stands {
			time.AfterFunc(recheckAfter, func() { _, _ = s.status(context.WithoutCancel(ctx), opened, Recent) })
		}
		return past, stands
	}
	return past, known && clock.Within(past.at, maxAge) && (past.status.SignedIn || clock.Within(past.at, failedCheckLife))
}

func (s *Service) pastCheck(key checkKey) (past pastCheck, known bool) {
	kept, _ := s.checks.Load(key)
	past, known = kept.(pastCheck)
	return past, known
}

// ForgetChecks makes the next check of each login a fresh one.
func (s *Service) ForgetChecks() { s.checks.Clear() }

func keyOf(words []string) checkKey { return sha256.Sum256([]byte(strings.Join(words, "\x00"))) }

func sameShell(opened Opened) checkKey {
	return keyOf(append([]string{opened.Program}, opened.Env.Without("PWD", "OLDPWD", "_")...))
}

// likeShells is the same for a login in every tab of a terminal, whose variables differ only in their values.
func likeShells(opened Opened) checkKey {
	words := []string{string(opened.ID), opened.Program, opened.Env.UserHome()}
	for _, entry := range opened.Env.Without("OLDPWD", "_") {
		if name, value, _ := strings.Cut(entry, "="); value != "" {
			words = append(words, name)
		}
	}
	slices.Sort(words)
	return keyOf(words)
}

// signInFiles describes, without opening them, the program and the files that decide a check. It is "" if none do.
func signInFiles(opened Opened) string {
	filer, can := opened.Client.(client.SignInFiler)
	if !can {
		return ""
	}
	paths := filer.SignInFiles(opened.Login)
	if paths == nil {
		return ""
	}
	var described strings.Builder
	for _, path := range append(paths, opened.Program) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&described, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return described.String()
}
