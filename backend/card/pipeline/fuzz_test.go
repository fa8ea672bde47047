package pipeline

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func FuzzPipelines(f *testing.F) {
	f.Add("plan, build,build,check:test,human,land")
	f.Add(`[{"name":"a","kind":"agent","prompt":"Do {{task}} now","chain":"claude/opus@below:80,codex"},{"kind":"test","command":"make"},"land"]`)
	f.Add(`{"stations":[{"name":"build","chain":[{"adapter":"pi","maxTurns":"3","mode":"plan"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (Pipeline, error){parseList, parseJSON} {
			p, err := parse(text)
			if err != nil {
				continue
			}
			if slices.ContainsFunc(p[:len(p)-1], func(s Station) bool { return s.Kind == Land }) {
				t.Fatalf("%+v lands before its end", p)
			}
			stored, _ := json.Marshal(p)
			again, err := parseJSON(string(stored))
			if restored, _ := json.Marshal(again); err != nil || len(again) != len(p) || !sameJSON(stored, restored) {
				t.Fatalf("%s comes back as %s, %v", stored, restored, err)
			}
		}
	})
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
