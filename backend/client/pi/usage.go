package pi

import (
	"math"
	"strconv"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// windowsOf reads the headers with which ChatGPT and Claude plans report their use.
func windowsOf(headers gjson.Result) (windows []client.Window) {
	number := func(name string) (float64, bool) {
		value, err := strconv.ParseFloat(headers.Get(name).Str, 64)
		return value, err == nil && value >= 0 && !math.IsInf(value, 0)
	}
	add := func(name string, percent float64, resetHeader string) {
		window := client.Window{Name: name, UsedPercent: math.Round(foreign.Amount(percent)*100) / 100}
		if seconds, ok := number(resetHeader); ok && seconds > 0 {
			window.ResetsAt = foreign.Seconds(int64(foreign.Amount(seconds)))
		}
		windows = append(windows, window)
	}
	for _, slot := range []string{"x-codex-primary-", "x-codex-secondary-"} {
		minutes := headers.Get(slot + "window-minutes").Int()
		if used, ok := number(slot + "used-percent"); ok && minutes > 0 {
			add(client.WindowName(minutes), used, slot+"reset-at")
		}
	}
	for _, name := range []string{"5h", "7d"} {
		slot := "anthropic-ratelimit-unified-" + name
		if share, ok := number(slot + "-utilization"); ok {
			add(name, share*100, slot+"-reset")
		}
	}
	return windows
}
