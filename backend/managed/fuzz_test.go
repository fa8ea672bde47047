package managed

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Whatever a user's file holds, a sync either refuses it or can be taken back to the byte.
func FuzzUsersFiles(f *testing.F) {
	names := []string{"AGENTS.md", "config.toml", "settings.json"}
	for seed := range uint64(3) {
		a := author{rand.New(rand.NewPCG(seed, 13))}
		for i, text := range []string{a.markdown(), a.toml(), a.json()} {
			f.Add(uint8(i), a.save(text))
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		if strings.Contains(text, startMark) || strings.Contains(text, endMark) {
			return // A region is Belay's to replace.
		}
		r, name := newRig(t), names[int(kind)%len(names)]
		r.write(name, text)
		var pieces []Piece
		for _, piece := range r.everyKind("one") {
			if piece.Path == r.path(name) {
				pieces = append(pieces, piece)
			}
		}
		_, err := r.keeper.Apply("owner", pieces, false)
		r.must(err)
		once := r.read(name)
		_, err = r.keeper.Apply("owner", pieces, false)
		r.must(err)
		r.wantFile(name, once)
		_, err = r.keeper.Remove("owner", false)
		r.must(err)
		r.wantFile(name, text)
	})
}
