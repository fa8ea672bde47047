package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/plain"
	"belay/backend/rules"
)

func FuzzLayout(f *testing.F) {
	f.Add("cache is stale → clear it", uint16(900), uint8(3), uint16(9000))
	f.Add(strings.Repeat("😀", 250), uint16(70), uint8(0), uint16(10))
	f.Fuzz(func(t *testing.T, title string, count uint16, others uint8, size uint16) {
		rooms := make(rules.Rooms, 1+others%5)
		for i := range int(count % 1500) {
			room := &rooms[i*i%len(rooms)]
			room.Name, room.Entries = "shop", room.Entries+1
			room.Lines = append(room.Lines, fmt.Sprintf("- #%d fix: %s.", i, plain.Line(title, 250)))
		}
		parts, lines := rooms.Parts()
		if len(parts) > rules.MaxParts || strings.Count(parts.Text(), "\n- #") != lines {
			t.Fatalf("%d parts are said to have %d lines", len(parts), lines)
		}
		for _, part := range parts {
			if rules.Length(part) > rules.PartSize || !strings.HasPrefix(part, rules.Heading) || strings.Contains(part, "\n\n") {
				t.Fatalf("a part of %d characters: %.300q", rules.Length(part), part)
			}
		}
		if text := rooms.Within(int(size)); len(text) > int(size) {
			t.Fatalf("%d bytes are not within %d", len(text), size)
		}
	})
}
