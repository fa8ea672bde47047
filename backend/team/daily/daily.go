// Package daily finds the instants of times that repeat each day on a zone's wall clock.
package daily

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files.
)

const mostTimes = 24

// Plan is a valid set of times, on some days of the week, in one zone.
type Plan struct {
	zone  *time.Location
	times []time.Duration
	days  []time.Weekday
}

// Parse checks a plan. No weekdays means every day.
func Parse(zone string, times, weekdays []string) (p Plan, err error) {
	// "" and "Local" would load, and mean whatever the daemon's machine says.
	if zone = strings.TrimSpace(zone); zone != "" && zone != "Local" {
		p.zone, _ = time.LoadLocation(zone)
	}
	if p.zone == nil {
		return p, fmt.Errorf("%.60q is not an IANA time zone; spell it like Europe/Stockholm", zone)
	} else if len(times) == 0 || len(times) > mostTimes {
		return p, fmt.Errorf("give 1 to %d times, not %d", mostTimes, len(times))
	}
	for _, text := range times {
		at, err := time.Parse("15:04", strings.TrimSpace(text))
		if err != nil {
			return p, fmt.Errorf("%.20q is not a time from 00:00 to 23:59", text)
		}
		p.times = append(p.times, time.Duration(at.Hour())*time.Hour+time.Duration(at.Minute())*time.Minute)
	}
	for _, text := range weekdays {
		day, known := weekday(strings.TrimSpace(text))
		if !known {
			return p, fmt.Errorf("%.20q is not one of mon, tue, wed, thu, fri, sat and sun", text)
		}
		p.days = append(p.days, day)
	}
	return p, nil
}

func weekday(text string) (time.Weekday, bool) {
	for day := range time.Weekday(7) {
		if strings.EqualFold(text, day.String()) || strings.EqualFold(text, day.String()[:3]) {
			return day, true
		}
	}
	return 0, false
}

// Next is the first slot after t.
func (p Plan) Next(t time.Time) time.Time {
	slots := p.around(t)
	return slots[slices.IndexFunc(slots, t.Before)]
}

// Latest is the last slot that is not after t.
func (p Plan) Latest(t time.Time) time.Time {
	slots := p.around(t)
	return slots[slices.IndexFunc(slots, t.Before)-1]
}

// around lists in order the slots of more than a week to either side of t, so each side has one.
func (p Plan) around(t time.Time) (slots []time.Time) {
	year, month, today := t.In(p.zone).Date()
	for day := today - 9; day <= today+9; day++ {
		if date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC); len(p.days) == 0 || slices.Contains(p.days, date.Weekday()) {
			for _, each := range p.times {
				slots = append(slots, p.instant(date.Add(each)))
			}
		}
	}
	slices.SortFunc(slots, time.Time.Compare)
	return slots
}

// instant is when the zone's clock first shows wall. A time that the clock skips moves on by the gap.
// time.Date promises neither.
func (p Plan) instant(wall time.Time) time.Time {
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(p.zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(wall.AddDate(0, 0, -1)), offset(wall.AddDate(0, 0, 1))
	if offset(wall.Add(-before)) != before && offset(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}
