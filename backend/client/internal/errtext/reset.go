package errtext

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Clients print retired zone names that systems no longer ship.

	"belay/backend/foreign"
)

const (
	// grace is how late a message may be read and still mean the time that has just gone.
	grace = 5 * time.Minute
	// shortWindowGrace is longer, because a five-hour window cannot end 23 hours from now.
	shortWindowGrace = time.Hour
	day              = 24 * time.Hour
	longestWait      = 400 * day

	months   = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	weekdays = "sun|mon|tue|wed|thu|fri|sat"
	cue      = `\b(?:resets?|resetting|try again|available again|regain access|automatically|until):? `
	amount   = `(\d{1,7}(?:\.\d+)?|an?\b) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ou)?(?:rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)`
	date     = `(?P<year>\d{4})-(?P<monthNumber>\d\d)-(?P<day>\d\d)` +
		`|(?P<month>` + months + `)[a-z]*\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?P<year>\d{4}))?` +
		`|(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>` + months + `)[a-z]*(?:,? (?P<year>\d{4}))?` +
		`|(?P<relative>today|tomorrow)`
	clock = `(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)? ?(?P<half>[ap])\.?m\b\.?` +
		`|(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?P<word>noon|midnight)`
	zone = `\((?P<zone>[\w/+: -]{1,50})\)|(?P<zone>(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|(?-i:Z|UTC|GMT|[A-Z]{1,3}T|[A-Z][a-z]+/[\w/-]+))\b`
)

type resetPatterns struct{ epoch, seconds, span, amount, calendar, offset, shortWindow *regexp.Regexp }

var patterns = sync.OnceValue(func() resetPatterns {
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + spaced(pattern)) }
	return resetPatterns{
		epoch:   compile(`(?:\| ?|resets?[_ ]?at\W{1,4})(\d{13}|\d{10})\b`),
		seconds: compile(`resets_in_seconds\W{1,4}(\d{1,8})\b`),
		span:    compile(cue + `(?:in|after):? (?:about |less than |~)?((?:` + amount + `(?:,? (?:and )?)?)+)\b`),
		amount:  compile(amount),
		calendar: compile(cue + `(?:at |on |after )?(?:(?P<weekday>` + weekdays + `)(?:[a-z]*day|s|rs?)?\b,? ?)?` +
			`(?:(?:` + date + `)(?:,? (?:at )?|T)?)?(?:at )?(?:` + clock + `)?(?: (?:on )?(?:` + date + `))?(?: ?(?:` + zone + `))?`),
		offset:      compile(`^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?$`),
		shortWindow: compile(`(?:5|five)- ?hour|session limit`),
	}
})

// ResetTime reads when a limit ends from a text that appeared at now. It is zero if the text names no time, or names
// it in an unknown zone. A time with no zone is in now's.
func ResetTime(text string, now time.Time) time.Time {
	if now.IsZero() {
		return time.Time{} // "9pm" of an unknown day
	}
	p := patterns()
	if match := p.epoch.FindStringSubmatch(text); match != nil {
		return time.Unix(int64(number(match[1][:10])), 0).UTC()
	}
	if match := p.seconds.FindStringSubmatch(text); match != nil {
		return now.Add(time.Duration(number(match[1])) * time.Second).UTC()
	}
	if match := p.span.FindStringSubmatch(text); match != nil {
		if wait := seconds(match[1]); wait < longestWait.Seconds() {
			return now.Add(time.Duration(wait * float64(time.Second))).UTC()
		}
	}
	late := grace
	if p.shortWindow.MatchString(text) {
		late = shortWindowGrace
	}
	for _, phrase := range p.calendar.FindAllString(text, -1) {
		if at := printed(find(p.calendar, phrase)).resolve(now, late); !at.IsZero() {
			return foreign.Instant(at.UTC())
		}
	}
	return time.Time{}
}

func seconds(text string) (total float64) {
	units := map[string]time.Duration{"w": 7 * day, "d": day, "h": time.Hour, "m": time.Minute, "s": time.Second}
	for _, match := range patterns().amount.FindAllStringSubmatch(strings.ToLower(text), -1) {
		count, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			count = 1 // "a minute"
		}
		total += count * units[match[2][:1]].Seconds()
	}
	return total
}

// printed holds the groups of the calendar pattern.
type printed map[string]string

// resolve finds the first instant that fits and is at most late before now.
func (p printed) resolve(now time.Time, late time.Duration) time.Time {
	zone := location(p["zone"], now.Location())
	hour, minute, second, valid := p.clock()
	if zone == nil || !valid {
		return time.Time{}
	}
	var at time.Time
	for _, date := range p.dates(now.In(zone)) {
		for _, at = range readings(time.Date(date.Year(), date.Month(), date.Day(), hour, minute, second, 0, zone)) {
			if !at.Before(now.Add(-late)) {
				return at
			}
		}
	}
	return at
}

func (p printed) clock() (hour, minute, second int, valid bool) {
	hour, minute, second = number(p["hour"]), number(p["minute"]), number(p["second"])
	valid = hour < 24 && minute < 60 && second < 60
	if p["half"] != "" && hour <= 12 {
		hour %= 12
		if strings.EqualFold(p["half"], "p") {
			hour += 12
		}
	}
	if strings.EqualFold(p["word"], "noon") {
		hour = 12
	}
	return hour, minute, second, valid
}

// dates lists the calendar days that could be meant, in order, as midnights in UTC.
func (p printed) dates(now time.Time) []time.Time {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	switch {
	case p["day"] != "":
		return p.namedDate(today)
	case strings.EqualFold(p["relative"], "today"):
		return []time.Time{today}
	case p["relative"] != "":
		return []time.Time{today.Add(day)}
	case p["weekday"] != "":
		next := today.AddDate(0, 0, (place(weekdays, p["weekday"])-int(today.Weekday())+7)%7)
		return []time.Time{next, next.Add(7 * day)}
	case p["hour"] != "" || p["word"] != "":
		return []time.Time{today.Add(-day), today, today.Add(day)}
	}
	return nil
}

// namedDate takes a date with no year to be in the past only if it is recent: no window is a year long.
func (p printed) namedDate(today time.Time) []time.Time {
	month := time.Month(cmp.Or(number(p["monthNumber"]), place(months, p["month"])+1))
	years := []int{today.Year() - 1, today.Year(), today.Year() + 1}
	if p["year"] != "" {
		years = []int{number(p["year"])}
	}
	for _, year := range years {
		date := time.Date(year, month, number(p["day"]), 0, 0, 0, 0, time.UTC)
		if date.Month() == month && (p["year"] != "" || today.Sub(date) < 60*day) {
			return []time.Time{date}
		}
	}
	return nil
}

// readings lists each instant at which clocks show what they show at t: two on the night that they go back.
func readings(t time.Time) []time.Time {
	instants := []time.Time{t.Add(-time.Hour), t.Add(-30 * time.Minute), t, t.Add(30 * time.Minute), t.Add(time.Hour)}
	return slices.DeleteFunc(instants, func(other time.Time) bool {
		return other.Format(time.DateTime) != t.Format(time.DateTime)
	})
}

// location is nil for a zone that it does not know.
func location(name string, unnamed *time.Location) *time.Location {
	remark := strings.Contains(name, " ") && !strings.Contains(name, "/") // "(in 3 hours)"
	if name == "" || remark {
		return unnamed
	}
	name = strings.Join(strings.Fields(name), "") // A long name may have been wrapped.
	if match := patterns().offset.FindStringSubmatch(name); match != nil {
		return time.FixedZone(name, number(match[1]+"1")*(number(match[2])*3600+number(match[3])*60))
	}
	// Only abbreviations with one common meaning are here, which leaves out CST, IST and BST.
	hours := map[string]int{"Z": 0, "PST": -8, "PDT": -7, "MDT": -6, "CDT": -5, "EDT": -4, "CEST": 2, "JST": 9, "KST": 9}
	if offset, known := hours[name]; known {
		return time.FixedZone(name, offset*3600)
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	return zone
}

func place(list, name string) int {
	return slices.Index(strings.Split(list, "|"), strings.ToLower(name))
}

// number is 0 for a group that did not match.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
