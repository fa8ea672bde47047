package errtext_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"belay/backend/client/internal/errtext"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestResetTime(t *testing.T) {
	const friday = "2026-06-12T14:00:00+02:00"
	for _, each := range []struct{ text, now, want string }{
		{"resets 3pm", friday, "2026-06-12T13:00:00Z"},
		{"resets 12am", friday, "2026-06-12T22:00:00Z"},
		{"resets at 3:05 p.m.", friday, "2026-06-12T13:05:00Z"},
		{"resets 15:30", friday, "2026-06-12T13:30:00Z"},
		{"resets at midnight", friday, "2026-06-12T22:00:00Z"},
		{"resets tomorrow at 3pm", friday, "2026-06-13T13:00:00Z"},
		{"resets 3pm tomorrow", friday, "2026-06-13T13:00:00Z"},
		{"resets Mon 9am", friday, "2026-06-15T07:00:00Z"},
		{"resets Friday at 9am", friday, "2026-06-19T07:00:00Z"},
		{"resets Wed, Jun 17, 9am", friday, "2026-06-17T07:00:00Z"},
		{"resets Jun 20", friday, "2026-06-19T22:00:00Z"},
		{"resets June 20 9am", friday, "2026-06-20T07:00:00Z"},
		{"resets 20 Jun 2026, 09:00", friday, "2026-06-20T07:00:00Z"},
		{"resets 09:00 on 20 Jun", friday, "2026-06-20T07:00:00Z"},
		{"resets Jun 11, 9am", friday, "2026-06-11T07:00:00Z"},
		{"resets Jan 2, 2027, 3am (UTC)", friday, "2027-01-02T03:00:00Z"},
		{"resets Dec 31, 11:59pm", "2027-01-01T00:01:00+01:00", "2026-12-31T22:59:00Z"},
		{"resets Feb 29, 1am", "2028-02-25T00:00:00+01:00", "2028-02-29T00:00:00Z"},
		{"regain access on 2026-07-01 at 00:00 UTC.", friday, "2026-07-01T00:00:00Z"},
		{"resets at 2026-06-13T01:02:03.5+05:30", friday, "2026-06-12T19:32:03Z"},
		{"Try again at Jun 22nd,\n2026 12:05\nAM.", friday, "2026-06-21T22:05:00Z"},
		{"until you upgrade, or try again at 8:17 PM.", friday, "2026-06-12T18:17:00Z"},

		{"resets 9am (America/Los_\nAngeles)", friday, "2026-06-12T16:00:00Z"},
		{"resets 9am\n(America/Argentina/Buenos_Aires)", friday, "2026-06-12T12:00:00Z"},
		{"resets 9am (Etc/GMT+5)", friday, "2026-06-12T14:00:00Z"},
		{"resets 9pm (UTC+5:45)", friday, "2026-06-12T15:15:00Z"},
		{"resets 9pm (GMT-3)", friday, "2026-06-13T00:00:00Z"},
		{"resets 9am PDT", friday, "2026-06-12T16:00:00Z"},
		{"resets 5pm (in 3 hours)", friday, "2026-06-12T15:00:00Z"},
		{"resets 9am (Mars/Olympus)", friday, ""},
		{"resets 9am (Etc/Unknown)", friday, ""},

		{"resets 1:57pm", friday, "2026-06-12T11:57:00Z"},
		{"resets 1:30pm", friday, "2026-06-13T11:30:00Z"},
		{"session limit · resets 1:30pm", friday, "2026-06-12T11:30:00Z"},
		{"resets 11:59pm", "2026-06-13T00:00:30+02:00", "2026-06-12T21:59:00Z"},
		{"resets 4am", "2026-03-29T00:30:00+01:00", "2026-03-29T02:00:00Z"},
		{"resets 2:30am", "2026-10-25T01:00:00+02:00", "2026-10-25T00:30:00Z"},
		{"resets 2:30am", "2026-10-25T02:45:00+02:00", "2026-10-25T01:30:00Z"},

		{"try again in 2 days 3 hours.", friday, "2026-06-14T15:00:00Z"},
		{"try again in 1 day, 1 hour and 1 minute", friday, "2026-06-13T13:01:00Z"},
		{"resets in 4h28m20s", friday, "2026-06-12T16:28:20Z"},
		{"resets in 1.5 hrs", friday, "2026-06-12T13:30:00Z"},
		{"try again in less than a minute.", friday, "2026-06-12T12:01:00Z"},
		{"reached|1781272800000", friday, "2026-06-12T14:00:00Z"},
		{`{"resets_at":1781272800,"resets_in_seconds":5}`, friday, "2026-06-12T14:00:00Z"},
		{`{"resets_in_seconds": 90}`, friday, "2026-06-12T12:01:30Z"},

		{"try again later.", friday, ""},
		{"try again in a moment", friday, ""},
		{"try again in 9999999 weeks", friday, ""},
		{"it resets monthly", friday, ""},
		{"resets 25:61", friday, ""},
		{"resets Feb 30, 1am", friday, ""},
	} {
		now, err := time.Parse(time.RFC3339, each.now)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if at := errtext.ResetTime(each.text, now.In(zone(t, "Europe/Berlin"))); !at.IsZero() {
			got = at.Format(time.RFC3339)
		}
		if got != each.want {
			t.Errorf("%q at %s: got %q, want %q", each.text, each.now, got, each.want)
		}
	}
}

func TestAPrintedTimeIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zones := strings.Fields("America/New_York America/Santiago Europe/London Asia/Katmandu Australia/Lord_Howe Pacific/Kiritimati")
	for range 2000 {
		name := zones[random.IntN(len(zones))]
		now := time.Date(2026, 1, 1, 0, random.IntN(365*24*60), 0, 0, time.UTC)
		layout, minutes := "3:04pm", 22*60
		if random.IntN(2) == 0 {
			layout, minutes = "Jan 2, 3:04pm", 31*24*60
		}
		want := now.Add(time.Duration(random.IntN(minutes)) * time.Minute).In(zone(t, name))
		text := "resets " + want.Format(layout) + " (" + name + ")"
		got := errtext.ResetTime(text, now).In(want.Location())
		// An hour that comes twice may be read as its first coming.
		if got.After(want) || got.Format(time.DateTime) != want.Format(time.DateTime) {
			t.Fatalf("%q at %v: got %v, want %v", text, now, got, want)
		}
	}
}
