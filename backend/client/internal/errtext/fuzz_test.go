package errtext_test

import (
	"testing"
	"time"

	"belay/backend/client/internal/errtext"
)

// A time of day, printed as clients do at any moment of any year, is read back as the instant that was meant.
func FuzzPrintedResetTimes(f *testing.F) {
	zones := []string{"UTC", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati", "America/Santiago"}
	layouts := []string{"3:04pm", "15:04", "Jan 2, 3:04pm", "Jan 2 at 3:04 PM", "Mon 3:04pm", "2006-01-02 15:04"}
	for i := range uint8(6) {
		f.Add(uint32(6_000_000), uint16(1000), i, i)
	}
	f.Fuzz(func(t *testing.T, since uint32, minutes uint16, zoneNumber, layoutNumber uint8) {
		name, layout := zones[int(zoneNumber)%len(zones)], layouts[int(layoutNumber)%len(layouts)]
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(since%(1<<28)) * time.Second)
		want := now.Truncate(time.Minute).Add(time.Duration(1+minutes%(22*60)) * time.Minute).In(zone)
		text := "resets " + want.Format(layout) + " (" + name + ")"
		// On the night that clocks go back, an earlier instant may be printed alike.
		got := errtext.ResetTime(text, now).In(zone)
		if got.Format(layout) != want.Format(layout) || got.After(want) || want.Sub(got) > time.Hour {
			t.Fatalf("at %v, %q is read as %v, want %v", now.In(zone), text, got, want)
		}
	})
}
