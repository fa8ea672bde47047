package keys

import (
	"reflect"
	"testing"
)

var samples = map[Kind][]string{
	Typed: {
		"a", "é", "\r", "\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1b[A", "\x1bOR", "\x1b[13;2u", "\x1b[92u", "\x1b[92;7u", "\x1b[3$",
		"\x1b]1\r", "\x1b[200~\x1c\x1b[I\x1b[201~", "\x1b[65;30;97;1;0;1_",
	},
	Detach:  {"\x1c", "\x1b[92;5u", "\x1b[92:124;133:1u", "\x1b[27;5;92~", "\x1b[220;43;28;1;8;1_"},
	Passive: {"\x1b[<35;10;4M", "\x1b[<0;1;1m", "\x1b[M !!", "\x1b[13;1:3u", "\x1b[92;5:3u"},
	Reply: {
		"\x1b[I", "\x1b[O", "\x1b[?62;22c", "\x1b[>1;10;0c", "\x1b[12;1R", "\x1b[?7u", "\x1b[?2026;2$y", "\x1b[6;20;10t",
		"\x1b[?997;1n", "\x1b]11;rgb:0/0/0\a", "\x1b]10;rgb:f/f/f\x1b\\", "\x1bP>|xterm(390)\x1b\\", "\x1b_Gi=31;OK\x1b\\",
	},
}

func TestKinds(t *testing.T) {
	for kind, inputs := range samples {
		for _, input := range inputs {
			if got := new(Splitter).Split([]byte(input)); !reflect.DeepEqual(got, []Piece{{kind, []byte(input)}}) {
				t.Errorf("%q gives %v, want one piece of kind %d", input, got, kind)
			}
		}
	}
}

func TestASequenceMayArriveInTwoParts(t *testing.T) {
	for _, input := range samples[Reply] {
		for cut := 3; cut < len(input); cut++ {
			var s Splitter
			got := append(s.Split([]byte("a"+input[:cut])), s.Split([]byte(input[cut:]+"b"))...)
			if want := []Piece{{Typed, []byte("a")}, {Reply, []byte(input)}, {Typed, []byte("b")}}; !reflect.DeepEqual(got, want) {
				t.Errorf("%q cut at %d gives %v", input, cut, got)
			}
		}
	}
}

func TestAPasteEndsEvenIfItsEndIsSplit(t *testing.T) {
	var s Splitter
	s.Split([]byte("\x1b[200~text\x1b\x1b[2"))
	if got := s.Split([]byte("01~\x1c")); len(got) != 2 || got[1].Kind != Detach {
		t.Errorf("got %v", got)
	}
}

func TestFirst(t *testing.T) {
	for want, inputs := range map[Press][]string{
		CtrlC: {
			"\x03", "\x03a", "\x1b[99;5u", "\x1b[99;69:1u", "\x1b[1089::99;5u", "\x1b[27;5;99~", "\x1b[67;46;3;1;8;1_",
			"\x1b[57442;5u\x1b[99;5u",
		},
		OtherKey: {"a\x03", "\x1b", "\x1b[", "\x1b[9", "\x1b[\x03", "\x1b[99u", "\x1b[99;6u", "\x1b[106::99;5u", "\x1b[200~\x03"},
		NoKey:    {"", "\x1b[57442;5u", "\x1b[99;5:3u", "\x1b[17;29;0;1;8;1_"},
	} {
		for _, input := range inputs {
			if got := First([]byte(input)); got != want {
				t.Errorf("%q gives %d, want %d", input, got, want)
			}
		}
	}
}

func TestProgressKnowsEveryPlaceInsideAKeyOrPaste(t *testing.T) {
	var p Progress
	for _, key := range []string{"a", "é", "😀", "\x1bb", "\x1bé", "\x1b[A", "\x1bOP", "\x1b[13;2u", "\x1b[200~a\x1b[Aé\x1b[201~", "~"} {
		for i := range len(key) {
			if p.Feed([]byte(key[i : i+1])); (p.InKey() || p.Pasting()) != (i < len(key)-1) {
				t.Errorf("wrong after byte %d of %q", i, key)
			}
		}
	}
}
