package custom

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
)

func FuzzSpecs(f *testing.F) {
	f.Add(template("mine"))
	f.Add(`{"bin":"a","stdin":"pipe","args":[["--mode","{{ mode }}"],"-p={{prompt}}"],"modes":{"allowed":["plan","Edit"]},"forbiddenFlags":["-x"]}`)
	f.Add(`{"bin":"a","args":["--yo{{model}}lo","{{prompt}}"]}`)
	f.Fuzz(func(t *testing.T, source string) {
		c, err := Folder{}.Parse([]byte(source), "mine")
		if err != nil {
			return
		}
		if strings.ContainsAny(c.Name(), `/\. `) || c.Name() == "" {
			t.Fatalf("%q cannot name a file", c.Name())
		}
		const prompt = "Keep {{cwd}} as it is"
		job, err := c.Job(client.JobRequest{Prompt: prompt, PromptFile: "/run/prompt", Login: client.Login{Program: "a", Dir: "/shop"}})
		if err != nil {
			return
		}
		if err := client.RefuseBypass(job.Args); err != nil {
			t.Fatalf("%q: %v", job.Args, err)
		}
		carries := func(arg string) bool { return strings.Contains(arg, prompt) || strings.Contains(arg, "/run/prompt") }
		if !job.PromptOnStdin && !slices.ContainsFunc(job.Args, carries) {
			t.Fatalf("the prompt is not in %q", job.Args)
		}
	})
}

func FuzzEnvelopes(f *testing.F) {
	f.Add("starting {\n{\"result\": \"Done\",\n \"session_id\": \"s\"}\n")
	f.Add(`{"type":"error","message":"usage limit reached, resets in 2h"}` + "\n" + `{"stop_reason":"max_turns"}`)
	f.Fuzz(func(t *testing.T, output string) {
		for _, format := range []string{"json", "jsonl"} {
			c, err := Folder{}.Parse([]byte(`{"bin":"a","stdin":"pipe","args":[],"result":{"format":"`+format+`"}}`), "mine")
			if err != nil {
				t.Fatal(err)
			}
			var result client.Result
			c.ReadWhole(&result, []byte(output), time.Date(2026, 6, 12, 12, 0, 0, 0, time.UTC))
			if _, err := json.Marshal(result); err != nil || result.Finished && (result.Failure != nil || result.Budget) {
				t.Fatalf("%s: %+v, %v", format, result, err)
			}
		}
	})
}
