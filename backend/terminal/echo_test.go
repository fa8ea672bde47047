//go:build unix

package terminal

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkEcho times a key from a terminal to `cat` and back. Belay and tmux take turns, so both meet the same load.
func BenchmarkEcho(b *testing.B) {
	const script = "stty raw -echo; printf '#'; exec cat"
	r := newRig(b)
	r.await(script)
	windows := map[string]*window{
		"belay": openPty(b, testEnv, self, "attach", r.Address()),
		"tmux": openPty(b, testEnv, "tmux", "-f", "/dev/null", "-S", filepath.Join(b.TempDir(), "tmux"),
			"set", "-g", "status", "off", ";", "set", "-s", "exit-unattached", "on", ";", "new", script),
	}
	buffer := make([]byte, 4096)
	await := func(w *window, key byte) {
		for n := 0; bytes.IndexByte(buffer[:n], key) < 0; {
			var err error
			n, err = w.pty.Read(buffer)
			must(b, err)
		}
	}
	for _, w := range windows {
		await(w, '#')
	}
	times := map[string][]time.Duration{}
	for b.Loop() {
		for name, w := range windows {
			time.Sleep(2 * time.Millisecond) // Everything falls asleep between a person's keys.
			begun := time.Now()
			w.press("%")
			await(w, '%')
			times[name] = append(times[name], time.Since(begun))
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, each := range times {
		slices.Sort(each)
		b.ReportMetric(float64(each[len(each)/2].Microseconds()), name+"-median-µs")
	}
}
