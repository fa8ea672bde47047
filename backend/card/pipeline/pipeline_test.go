package pipeline

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"belay/backend/config"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/home"
)

func newLibrary(t *testing.T) Library {
	return Library{Config: config.Source{Home: home.Dir(t.TempDir())}}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := files.Replace(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func outline(p Pipeline) string {
	var parts []string
	for _, s := range p {
		parts = append(parts, s.Name+":"+s.Kind)
	}
	return strings.Join(parts, " ")
}

func TestTheFormsOfAPipeline(t *testing.T) {
	l := newLibrary(t)
	for text, want := range map[string]string{
		"":                              "build:agent",
		"Build-Land":                    "build:agent test:test land:land",
		"build-review-land":             "build:agent test:test human:human land:land",
		"factory":                       "plan:agent build:agent review:agent test:test land:land",
		"plan":                          "plan:agent",
		"build,test,approve,land":       "build:agent test:test approve:human land:land",
		`["build","ok:human"]`:          "build:agent ok:human",
		`{"stations":["approval"]}`:     "approval:human",
		"plan, HUMAN,docs:agent,human,": "plan:agent human:human docs:agent human-2:human",
		"\ufeff[{\"name\":\"Go\",\"kind\":\"Agent\"},\r\n{\"kind\":\"land\"}]": "go:agent land:land",
	} {
		if p, err := l.Resolve(text, "", ""); err != nil || outline(p) != want {
			t.Errorf("%q: got %q, %v", text, outline(p), err)
		}
	}
	for text, want := range map[string]string{
		"factroy": "build-land, build-review-land, factory", "build,tset": `no station "tset"`, "land,build": "must be the last",
		"build,land,land": "must be the last", "[]": "1 to 32", "[\n{,]": "line 2", "[{": "ends too early", "{}": "array", "[] x": "more after",
		"missing.json": "check the path", strings.Repeat("test,", 33): "1 to 32", "[" + strings.Repeat(" ", maxSize) + "]": "at most",
		`[{"name":"a b","kind":"test"}]`: "is named", `[{"name":"a","kind":"robot"}]`: "the kinds are", `[{"name":3}]`: "name cannot be",
		`[{"name":"test"},{"name":"TEST"}]`: "two stations", `[{"name":"build","command":"make"}]`: "has a command",
		`[{"name":"test","chain":"claude"}]`: "has a chain", `[{"name":"build","prompt":"Do {{tsak}}"}]`: "no placeholder",
		`[{"name":"build","chain":[{"login":"claude","aprove":true}]}]`: "aprove",
		`[{"name":"build","chain":[{"login":"claude","maxTurns":0}]}]`:  "above 0",
		`[{"name":"build","chain":[{"login":"claude","model":"--x"}]}]`: "not the name of a model",
		`[{"name":"build","chain":[{}]}]`:                               "names no login",
		`[{"name":"build","prompt":"build.md"}]`:                        "a template's name",
	} {
		if _, err := l.Resolve(text, "", t.TempDir()); fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFileInLegsForm(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "my café.json"), `[
		{"name": "code", "kind": "agent", "prompt": "build", "chain": [
			{"adapter": "claude", "mode": "acceptEdits", "maxTurns": "40", "model": null},
			{"adapter": "codex", "model": "gpt-5", "max_turns": 5, "approve": true, "network": true}, "Claude:Work/opus@below:80"]},
		{"name": "review", "kind": "agent", "chain": null},
		{"name": "unit", "kind": "test", "command": "npm test"}]`)
	p, err := newLibrary(t).Resolve("my café.json", "", dir)
	chain, _ := ParseChain("gemini, pi/m,")
	if objects, err := ParseChain(`{"login": "gemini"}, {"login": "pi", "model": "m"}`); err != nil || !reflect.DeepEqual(objects, chain) {
		t.Errorf("got %+v, %v", objects, err)
	}
	want := Pipeline{
		{Name: "code", Kind: Agent, Prompt: "build", Chain: []Link{
			{Login: "claude", Mode: "acceptEdits", MaxTurns: 40},
			{Login: "codex", Model: "gpt-5", MaxTurns: 5, Approve: true, Network: true},
			{Login: "claude:work", Model: "opus", Below: 80},
		}},
		{Name: "review", Kind: Agent, Chain: []Link{{Login: "gemini"}, {Login: "pi", Model: "m"}}},
		{Name: "unit", Kind: Test, Command: "npm test"},
	}
	if got := p.WithChain(chain); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARepositoryNeedsTrustForItsCommands(t *testing.T) {
	l, repo := newLibrary(t), t.TempDir()
	for name, text := range map[string]string{
		"Plain.JSON": `[{"name":"build"}]`, "runs.json": `[{"name":"test","command":"make"}]`, "broken.json": "[",
		"spends.json": `[{"name":"build","chain":"claude:api"}]`, "mine.json": `[{"name":"land"}]`,
	} {
		write(t, filepath.Join(repo, ".belay", "pipelines", name), text)
	}
	write(t, l.Config.Home.File("pipelines", "mine.json"), `[{"name":"human"},{"name":"land","command":"make"}]`)
	problems := func() (names []string) {
		for _, p := range l.List(repo) {
			if p.Problem != nil {
				names = append(names, p.Name)
			}
		}
		return names
	}
	if got := strings.Join(problems(), " "); got != "broken mine runs spends" {
		t.Errorf("untrusted, these have problems: %s", got)
	}
	if _, err := l.Resolve("runs", repo, ""); fault.KindOf(err) != fault.Refused {
		t.Errorf("got %v", err)
	}
	if _, err := l.Config.SetTrust(repo, true); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"runs": "test:test", "plain": "build:agent", "mine": "human:human land:land"} {
		if p, err := l.Resolve(name, repo, ""); err != nil || outline(p) != want {
			t.Errorf("%s: got %q, %v", name, outline(p), err)
		}
	}
}

func TestWhereACardReturnsTo(t *testing.T) {
	for list, want := range map[string][2]int{
		"plan,build,review,test": {1, 1}, "build,test,build,human": {2, 2}, "build,docs:agent,land": {1, 1},
		"review,test": {0, 0}, "build,plan,human": {0, 1}, "test,land": {-1, -1},
	} {
		p, err := parseList(list)
		if got := [2]int{p.BounceTo(len(p) - 1), p.ChangesTo(len(p) - 1)}; err != nil || got != want {
			t.Errorf("%s: got %v, %v", list, got, err)
		}
	}
}

func TestPromptsAreFilledOnceAndKeepTheContract(t *testing.T) {
	l := newLibrary(t)
	values := Values{Task: "Print {{trunk}} and $1", Title: "Cart", Trunk: "main", Feedback: "1 test failed", Leases: []string{"src/**"}}
	expect := func(s Station, parts ...string) {
		t.Helper()
		prompt, err := l.Prompt(s, values)
		for _, part := range append(parts, values.Task, values.Feedback, DoneFile, "src/**") {
			if err != nil || strings.Count(prompt, part) != 1 {
				t.Errorf("%s: want %q once in %q, %v", s.Name, part, prompt, err)
			}
		}
	}
	expect(Station{Name: "plan"}, PlanFile)
	expect(Station{Name: "second", Prompt: "review"}, ReviewFile, "merged into main")
	expect(Station{Name: "docs", Prompt: "Document {{title}}: {{feedback}}"}, "Document Cart")
	if saved, err := l.SetTemplate("Build", "\ufeffAt {{ Station }},\r\nbe brief."); err != nil || !saved.Edited {
		t.Fatal(saved, err)
	}
	expect(Station{Name: "docs"}, "At docs,\nbe brief.")
	for name, text := range map[string]string{"../x": "x", "plan": " ", "review": "{{tsak}}", "build": strings.Repeat("x", MaxTemplate+1)} {
		if _, err := l.SetTemplate(name, text); fault.KindOf(err) != fault.Usage {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if reset, err := l.ResetTemplate("build"); err != nil || reset.Edited || reset.Text != reset.Default {
		t.Error(reset, err)
	}
	if left, _ := os.ReadDir(l.Config.Home.File("prompts")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	write(t, l.Config.Home.File("prompts", "Spec.md"), "Write a spec.")
	if all, err := l.Templates(); err != nil || len(all) != 4 || all[3].Text != "Write a spec." {
		t.Error(all, err)
	}
}

func TestAPromptHasFewPlaceholders(t *testing.T) {
	template := strings.Repeat("{{task}} ", maxPlaceholders)
	if err := checkPlaceholders(template); err != nil {
		t.Error(err)
	}
	if err := checkPlaceholders(template + "{{task}}"); err == nil || !strings.Contains(err.Error(), "at most 100 placeholders") {
		t.Errorf("got %v", err)
	}
}
