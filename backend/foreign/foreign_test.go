package foreign

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestDepthIsLimited(t *testing.T) {
	if !Valid(nested(maxRecordDepth)) || ValidBytes([]byte(nested(maxRecordDepth+1))) {
		t.Error("a record's limit is not where it is said to be")
	}
	if !Valid(`["\"` + nested(2*maxRecordDepth) + `",` + strings.Repeat("{},", 2*maxRecordDepth) + "0]") {
		t.Error("brackets in a text, or side by side, count as depth")
	}
	if _, err := ParseSettings("// [[\n" + nested(maxSettingsDepth)); err != nil {
		t.Error(err)
	}
	if _, err := ParseSettings(`/* " ]] */` + nested(maxSettingsDepth+1)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestTheKeysOfTOMLAreLimited(t *testing.T) {
	tables := func(keys int) (text []byte) {
		for i := range keys / 100 {
			text = fmt.Appendf(text, "k%d%s = 1\n", i, strings.Repeat(".a", 99))
		}
		return text
	}
	for text, want := range map[string]string{
		string(tables(maxKeys)):                                                             "<nil>",
		string(tables(maxKeys)) + "a = 1":                                                   "it has more than 20000 keys",
		"a = [" + strings.Repeat("{b = 1},", maxKeys) + "]":                                 "it has more than 20000 keys",
		"[" + strings.Repeat("a.", maxKeySize/2-1) + "a]":                                   "<nil>",
		strings.Repeat("a = {", maxKeySize/2) + "a = 1" + strings.Repeat("}", maxKeySize/2): "a key is longer than 4 KiB",
	} {
		if err := DecodeTOML([]byte(text), new(map[string]any)); fmt.Sprint(err) != want {
			t.Errorf("%.30s: got %v, want %s", text, err, want)
		}
	}
}

func depthOf(value hujson.Value) (inner int) {
	switch list := value.Value.(type) {
	case *hujson.Object:
		for _, member := range list.Members {
			inner = max(inner, depthOf(member.Value))
		}
	case *hujson.Array:
		for _, element := range list.Elements {
			inner = max(inner, depthOf(element))
		}
	default:
		return 0
	}
	return inner + 1
}

func FuzzDepth(f *testing.F) {
	f.Add(`{"a\"[": [/* " */ [], // ]` + "\n" + `{"b": "\\"},]} /*/[*/`)
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := hujson.Parse([]byte(text)); err == nil {
			if depth := depthOf(value); deeperThan(text, depth) || depth > 0 && !deeperThan(text, depth-1) {
				t.Fatalf("it is %d deep", depth)
			}
		}
	})
}
