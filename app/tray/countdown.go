package main

import (
	"time"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

// soonest is the first instant that any item counts down to, or nil.
func soonest(items []wire.Attention) (first *time.Time) {
	for _, item := range items {
		if item.Until != nil && (first == nil || item.Until.Before(*first)) {
			first = item.Until
		}
	}
	return first
}

func countdown(until, now time.Time) string {
	if left := until.Sub(now); left >= time.Second {
		return "resumes in " + plain.Span(left)
	}
	return "resumes now"
}
