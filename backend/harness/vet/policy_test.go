package vet_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"belay/backend/client/portable"
	"belay/backend/harness/vet"
)

const policyFile = `// What stays with Claude Code.
{
  "rules":  { "dropSectionsForTargets": ["Delegation and Model Routing"] },
  "hooks":  { "exclude": [{ "match": "graph-guard", "reason": "polices the ladder" }] }, /* for now */
  "skills": { "exclude": { "review-browser": "no browser tool" } },
  "mcp":    { "exclude": { "xapi": "one grant per client", "socket": "not needed" } },
  "agents": { "modelLadder": { "codex": { "opus": ["gpt-5.6-sol", "high"] } } },
} // The end.`

func TestThePolicyExcludesWithTheOwnersReason(t *testing.T) {
	harness := portable.Harness{
		Rules:   "# Rules\n## Delegation and model routing\nGone.\n```\n# code\n```\n### Deeper\nGone.\n## Replies\nKept.",
		Hooks:   []portable.Hook{{Event: "Stop", Command: "node graph-guard.js"}, {Event: "Stop", Command: "log"}},
		Skills:  []portable.Skill{{Name: "review-browser"}, {Name: "notes"}},
		Servers: []portable.Server{{Name: "xapi"}},
	}
	want := portable.Harness{Rules: "# Rules\n## Replies\nKept.", Hooks: harness.Hooks[1:], Skills: harness.Skills[1:]}
	for _, text := range []string{policyFile, "\ufeff" + strings.ReplaceAll(policyFile, "\n", "\r\n"), strings.ToUpper(policyFile[:60]) + policyFile[60:]} {
		policy, err := vet.ParsePolicy([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got, notes := policy.Apply(harness)
		notes = append(notes, policy.Excuse([]portable.Note{
			{Kind: portable.Dropped, Component: portable.Servers, Item: "socket"}, {Kind: portable.Remark, Component: portable.Servers, Item: "xapi"},
		})...)
		var reasons []string
		for _, note := range notes {
			reasons = append(reasons, string(note.Kind)+": "+note.Reason)
		}
		if !reflect.DeepEqual(got, want) || !slices.Equal(policy.Ladder("codex")["opus"], []string{"gpt-5.6-sol", "high"}) || !slices.Equal(reasons[1:],
			[]string{"excluded: polices the ladder", "excluded: no browser tool", "excluded: one grant per client", "excluded: not needed"}) {
			t.Errorf("%+v\n%q", got, reasons)
		}
	}
}

func TestAnAccentMatchesHoweverItIsEncoded(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	for inPolicy, inHarness := range map[string]string{composed: decomposed, decomposed: composed} {
		policy, err := vet.ParsePolicy([]byte(`{"rules": {"dropSectionsForTargets": ["` + inPolicy + `"]}, "skills": {"exclude": {"` + inPolicy + `": "no"}}}`))
		got, _ := policy.Apply(portable.Harness{Rules: "Kept.\n# " + inHarness + "\nGone.", Skills: []portable.Skill{{Name: inHarness}}})
		if err != nil || got.Rules != "Kept." || len(got.Skills) > 0 {
			t.Errorf("%+q left %+v (%v)", inPolicy, got, err)
		}
	}
}

func TestAPolicyThatIsWrongSaysWhere(t *testing.T) {
	for text, want := range map[string][]string{
		"": nil, "// Nothing yet.": nil, "{}": nil,
		`{"skils": {}, "mcp": {"exlude": {}}}`:             {`"skils"`, `"mcp.exlude"`},
		`{"agents": {"modelLadder": {"codx": {}}}}`:        {`"agents.modelLadder.codx"`},
		`{"agents": {"modelLadder": {"codex": {"a": 1}}}}`: {"agents.modelLadder.codex.a must be"},
		`{"hooks": {"exclude": [{"reason": "all"}]}}`:      {`hooks.exclude[0] must be an object with a "match"`},
		`{"skills": {"exclude": ["a"]}}`:                   {"skills.exclude must be an object"},
		`{"mcp": {}, "mcp": {}}`:                           {"twice"},
		"{\n\"mcp\": }":                                    {"line 2"},
		"[]":                                               {"the file must be an object"},
	} {
		_, err := vet.ParsePolicy([]byte(text))
		if (err == nil) != (want == nil) || slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}
