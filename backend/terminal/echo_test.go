//go:build unix

package terminal

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkEcho times a key from a terminal to `cat` and back, beside tmux.
func BenchmarkEcho(b *testing.B) {
	const script = "stty raw -echo; printf '#'; exec cat"
	b.Run("belay", func(b *testing.B) {
		r := newRig(b)
		r.await(script)
		echo(b, openPty(b, testEnv, self, "attach", r.Address()))
	})
	b.Run("tmux", func(b *testing.B) {
		echo(b, openPty(b, testEnv, "tmux", "-f", "/dev/null", "-S", filepath.Join(b.TempDir(), "tmux"),
			"set", "-g", "status", "off", ";", "set", "-s", "exit-unattached", "on", ";", "new", script))
	})
}

func echo(b *testing.B, w *window) {
	buffer := make([]byte, 4096)
	await := func(key byte) {
		for n := 0; bytes.IndexByte(buffer[:n], key) < 0; {
			var err error
			n, err = w.pty.Read(buffer)
			must(b, err)
		}
	}
	await('#')
	var times []time.Duration
	for b.Loop() {
		time.Sleep(2 * time.Millisecond) // Everything falls asleep between a person's keys.
		begun := time.Now()
		w.press("%")
		await('%')
		times = append(times, time.Since(begun))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "µs-median")
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "µs-p99")
}
