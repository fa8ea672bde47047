package screen

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkFeed(b *testing.B) {
	var redraw, colours strings.Builder
	for y := range 40 {
		fmt.Fprintf(&redraw, "\x1b[%d;1H\x1b[38;5;%dm│ %s\x1b[1m%s\x1b[m │\x1b[K", y+1, y, strings.Repeat("some words ", 8), "and bold ones")
		for x := range 20 {
			fmt.Fprintf(&colours, "\x1b[38;2;%d;%d;200mword ", x*12, y*6)
		}
		colours.WriteString("\x1b[m\r\n")
	}
	for _, each := range []struct{ name, output string }{
		{"plain", strings.Repeat(strings.Repeat("plain text ", 7)+"\r\n", 50)},
		{"short lines", strings.Repeat("12345\r\n", 500)},
		{"redraws", redraw.String()},
		{"colours", colours.String()},
		{"frames", strings.Repeat(strings.Repeat("─", 120)+"\r\n", 50)},
		{"wide", strings.Repeat(strings.Repeat("日本語の文章", 9)+"\r\n", 50)},
		{"clusters", strings.Repeat(strings.Repeat("e\u0301👍🏽 नमस्ते ", 9)+"\r\n", 50)},
	} {
		output := []byte(each.output)
		b.Run(each.name, func(b *testing.B) {
			e := New(120, 40)
			b.SetBytes(int64(len(output)))
			b.ReportAllocs()
			for b.Loop() {
				e.Feed(output)
			}
		})
	}
}
