package foreign

import (
	"math"
	"time"

	"github.com/tidwall/gjson"
)

// A figure that JSON cannot hold, such as an infinity or the year 50,000, would fail every answer that shows it.
const (
	lastSecond = 253_402_128_000 // 30 December 9999, which is in that year in every zone
	maxAmount  = 1e12
)

// Instant is t, or zero if it is before 1970 or too late to write down. So is one with an offset of a day or more.
func Instant(t time.Time) time.Time {
	const day = 24 * 60 * 60
	if _, offset := t.Zone(); t.Unix() <= 0 || t.Unix() > lastSecond || offset >= day || offset <= -day {
		return time.Time{}
	}
	return t
}

// Time is the Instant in an RFC 3339 text.
func Time(text gjson.Result) time.Time { return Instant(text.Time()) }

// Seconds is the Instant so many seconds after 1970 began, in UTC.
func Seconds(count int64) time.Time { return Instant(time.Unix(count, 0).UTC()) }

// Milliseconds is like Seconds.
func Milliseconds(count int64) time.Time { return Instant(time.UnixMilli(count).UTC()) }

// Amount makes a percentage or a cost finite, and not negative.
func Amount(figure float64) float64 {
	if math.IsNaN(figure) {
		return 0
	}
	return min(max(figure, 0), maxAmount)
}
