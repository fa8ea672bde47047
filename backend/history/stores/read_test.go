package stores

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReadingInStepsGivesTheSameRecords(t *testing.T) {
	for seed := range 30 {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{0, 3, 9000, blockSize - 11, blockSize - 10, blockSize - 9, 2 * blockSize}), 1, 6).Example(seed)
		var want, got []string
		for _, size := range sizes {
			want = append(want, `{"a":"`+strings.Repeat("x", size)+`"}`)
		}
		text := strings.Join(want, []string{"\n", "\r\n", "\n\n"}[seed%3])
		var offset int64
		for _, size := range append(rapid.SliceOfN(rapid.IntRange(0, len(text)), 0, 4).Example(seed), len(text)) {
			var err error
			offset, err = Records(strings.NewReader(text), offset, int64(size), func(record []byte, _ int64) bool {
				got = append(got, string(record))
				return true
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("seed %d: %d records of sizes %v came as %d", seed, len(want), sizes, len(got))
		}
	}
}

func TestANetworkShareIsNotProbed(t *testing.T) {
	for path, want := range map[string]bool{`\\host\share\a`: true, `//host/share`: true, `\\?\unc\host\a`: true, `\\?\C:\a`: false, `/home/a`: false} {
		if OnNetwork(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
	// Probing would clean this path.
	if share := "//" + t.TempDir() + "/../"; (Repos{}).Of(share) != share {
		t.Errorf("%s was probed", share)
	}
}
