package daily

import (
	"strings"
	"testing"
	"time"
)

func TestSlots(t *testing.T) {
	for name, each := range map[string]struct{ zone, times, days, slots string }{
		"the wall clock holds":       {"Europe/Stockholm", "06:41", "", "2026-03-28T05:41 2026-03-29T04:41"},
		"a gap shifts, east":         {"Europe/Stockholm", "02:30", "", "2026-03-28T01:30 2026-03-29T01:30 2026-03-30T00:30"},
		"a gap shifts, west":         {"America/New_York", "02:30", "", "2026-03-07T07:30 2026-03-08T07:30 2026-03-09T06:30"},
		"a double runs first, east":  {"Europe/Stockholm", "02:30", "", "2026-10-24T00:30 2026-10-25T00:30 2026-10-26T01:30"},
		"a double runs first, west":  {"America/New_York", "01:30", "", "2026-10-31T05:30 2026-11-01T05:30 2026-11-02T06:30"},
		"shifted onto another, once": {"Europe/Stockholm", "03:30 02:30", "", "2026-03-28T02:30 2026-03-29T01:30 2026-03-30T00:30"},
		"shifted past another":       {"Europe/Stockholm", "02:30 03:10", "", "2026-03-29T01:10 2026-03-29T01:30 2026-03-30T00:30"},
		"a gap of half an hour":      {"Australia/Lord_Howe", "02:15", "", "2026-10-02T15:45 2026-10-03T15:45 2026-10-04T15:15"},
		"a gap at midnight":          {"America/Santiago", "00:00", "sun", "2026-08-30T04:00 2026-09-06T04:00 2026-09-13T03:00"},
		"weekdays are the zone's":    {"Pacific/Auckland", "8:00", "MON Friday", "2026-12-27T19:00 2026-12-31T19:00 2027-01-03T19:00"},
	} {
		plan, err := Parse(each.zone, strings.Fields(each.times), strings.Fields(each.days))
		if err != nil {
			t.Fatal(name, err)
		}
		var last time.Time
		for text := range strings.FieldsSeq(each.slots) {
			slot, _ := time.Parse("2006-01-02T15:04", text)
			if !plan.Latest(slot).Equal(slot) {
				t.Errorf("%s: %v is no slot", name, slot)
			}
			if next, latest := plan.Next(last), plan.Latest(slot.Add(-time.Second)); !last.IsZero() && (!next.Equal(slot) || !latest.Equal(last)) {
				t.Errorf("%s: %v follows %v, and %v precedes %v", name, next, last, latest, slot)
			}
			last = slot
		}
	}
}

func TestBadPlans(t *testing.T) {
	for _, each := range [][4]string{
		{"", "08:00", "", "time zone"}, {"Local", "08:00", "", "time zone"}, {"Mars/Olympus", "08:00", "", "time zone"},
		{"UTC", "", "", "1 to 24"}, {"UTC", strings.Repeat("08:00 ", 25), "", "1 to 24"},
		{"UTC", "24:00", "", "not a time"}, {"UTC", "8am", "", "not a time"}, {"UTC", "08:00", "someday", "mon, tue"},
	} {
		if _, err := Parse(each[0], strings.Fields(each[1]), strings.Fields(each[2])); err == nil || !strings.Contains(err.Error(), each[3]) {
			t.Errorf("%q: %v", each, err)
		}
	}
}
