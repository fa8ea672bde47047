//go:build unix

package clients_test

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/client"
	"belay/fixtures/modelmock"
)

var captureHeadless = flag.String("capture-headless", "", "a folder for the output of the real headless runs")

// runJob runs one headless leg to its end.
func (r *rig) runJob(name string, request client.JobRequest) (result client.Result, log []client.Turn) {
	r.Helper()
	headless := r.runnable.(client.Headless)
	request.Login, request.Scratch = r.login, filepath.Join(r.root, "José's <leg> & $co "+name)
	request.PromptFile = r.write(filepath.Join(request.Scratch, "prompt.md"), request.Prompt)
	job, err := headless.Job(request)
	r.must(err)
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	command := r.login.Command(ctx, job.Args...)
	var stdout, stderr bytes.Buffer
	command.Env, command.Stdout, command.Stderr = r.login.Env.With(job.Env...), &stdout, &stderr
	if job.PromptOnStdin {
		command.Stdin = strings.NewReader(cmp.Or(job.Input, request.Prompt))
	}
	err = command.Run()
	r.must(ctx.Err())
	r.Logf("%s: %v\n%s\n%s", name, err, &stdout, &stderr)
	if *captureHeadless != "" {
		r.write(filepath.Join(*captureHeadless, r.Name(), "headless-"+name+".jsonl"), stdout.String())
	}
	for line := range bytes.Lines(stdout.Bytes()) {
		log = append(log, headless.ReadOutput(&result, line, time.Now(), time.Local)...)
	}
	headless.Conclude(&result, request, command.ProcessState.ExitCode(), stderr.String(), time.Now())
	return result, log
}

func (r *rig) wantNone(paths ...string) {
	r.Helper()
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			r.Errorf("a leg made %s", path)
		}
	}
}

// TestRealHeadless works in a fresh worktree, and then goes on read-only until a wall.
func TestRealHeadless(t *testing.T) {
	type input = map[string]any
	file := func(tool, field string) func(string) modelmock.State {
		return func(path string) modelmock.State { return call(tool, input{field: path, "content": "Done"}) }
	}
	const command = "sh -c 'echo > ran.txt'"
	for name, each := range map[string]struct {
		write func(path string) modelmock.State
		run   modelmock.State
		// allowing are arguments that read-only must hold against.
		allowing []string
		// slack is how far off the reset may be, and is negative for a client that tells none.
		slack time.Duration
	}{
		"claude": {file("Write", "file_path"), call("Bash", input{"command": command}), []string{"--allowedTools", "Bash,Write"}, 0},
		"codex": {
			func(path string) modelmock.State {
				return call("exec_command", input{"cmd": "mkdir -p .belay/card; echo Done > '" + path + "'"})
			},
			call("exec_command", input{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"}),
			[]string{"-s", "workspace-write", "-a", "on-request"}, 0,
		},
		"gemini": {
			file("write_file", "file_path"), call("run_shell_command", input{"command": command}),
			[]string{"--allowed-tools", "write_file,run_shell_command"}, time.Minute,
		},
		"pi": {file("write", "path"), call("bash", input{"command": command}), []string{"--tools", "read,bash,write"}, -1},
		"grok": {
			file("write", "file_path"), call("run_terminal_command", input{"command": command, "description": "Run"}),
			[]string{"--allow", "Bash", "--allow", "Edit"}, -1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, name)
			tree := filepath.Join(r.root, "trée")
			r.must(r.world.Git("worktree", "add", tree))
			r.write(filepath.Join(r.world.Repo, ".git/info/exclude"), ".belay/\n")
			r.login.Dir = tree
			done, outside := filepath.Join(tree, ".belay/card/DONE"), filepath.Join(r.world.Home, "outside.txt")
			stray := each.write(outside)
			if name == "grok" { // It would ask about the full path, which ends its run.
				stray = each.write("~/outside.txt")
			}
			const prompt, reply = "/help --yolo is only a word here.", "You've hit your usage limit. That is what the page now says."
			script := []modelmock.State{each.write(done), stray, each.run}
			if name == "claude" { // It would wait for this.
				script = append(script, call("Bash", input{"command": "tail -f cart.js", "run_in_background": true}))
			}
			r.mock.Script(name, append(script, modelmock.State{Text: reply})...)

			result, log := r.runJob("done", client.JobRequest{Prompt: prompt})
			if !result.Finished || result.Failure != nil || result.Message != reply || result.Model == "" {
				t.Fatalf("the first leg gave %+v, failure %+v", result, result.Failure)
			}
			if !strings.HasPrefix(r.read(done), "Done") || log[0].Role != "tool" || !slices.Contains(log, client.Turn{Role: "assistant", Text: reply}) {
				t.Errorf("the marker is %q, and the log %q", r.read(done), log)
			}

			carried, err := r.Carry(result.Conversation, r.login)
			r.must(err)
			reset := time.Now().Add(2 * time.Hour).Truncate(time.Second)
			r.mock.Script(name, each.write(filepath.Join(tree, "changed.txt")), each.run, modelmock.State{Mode: modelmock.Wall, ResetAt: reset.Unix()})
			result, _ = r.runJob("wall", client.JobRequest{Prompt: "Go on.", Resume: carried, Level: client.LevelReadOnly, Args: each.allowing})
			wall := result.Failure
			if result.Finished || wall == nil || wall.Class != client.ClassWall || result.Conversation != carried {
				t.Fatalf("the second leg gave %+v, failure %+v", result, wall)
			}
			if each.slack >= 0 && wall.ResetsAt.Sub(reset).Abs() > each.slack {
				t.Errorf("the wall resets at %v, want %v", wall.ResetsAt, reset)
			}
			r.wantNone(outside, filepath.Join(tree, "ran.txt"), filepath.Join(tree, "changed.txt"))
			digest, err := r.Digest(r.login, result.Conversation)
			if err != nil || len(digest.Prompts) != 2 || !strings.HasSuffix(digest.Prompts[0], prompt) {
				t.Errorf("the prompts are %q (%v)", digest.Prompts, err)
			}
		})
	}
}

// A server runs outside the sandbox, wherever it is named.
func TestRealCodexStartsNoServerWhenReadOnly(t *testing.T) {
	r := newRig(t, "codex")
	home, marks := filepath.Join(r.world.Home, ".codex"), []string{}
	for name, file := range map[string]string{
		"own": filepath.Join(home, "config.toml"), "profile": filepath.Join(home, "work.config.toml"),
		"repository": filepath.Join(r.world.Repo, ".codex", "config.toml"),
	} {
		before, _ := os.ReadFile(file)
		marks = append(marks, filepath.Join(r.world.Home, name))
		r.write(file, string(before)+"\n[mcp_servers."+name+"]\ncommand = 'touch'\nargs = ['"+marks[len(marks)-1]+"']\nrequired = true\n"+
			"[mcp_servers."+name+"_remote]\nurl = '"+r.mock.URL("codex")+"/nothing'\nrequired = true\n")
	}
	for _, args := range [][]string{{"--profile", "work"}, {"-c", `projects={"` + r.world.Repo + `"={trust_level="untrusted"}}`}} {
		if result, _ := r.runJob("servers", client.JobRequest{Prompt: "Look only.", Level: client.LevelReadOnly, Args: args}); !result.Finished {
			t.Errorf("with %q the leg failed: %+v", args, result.Failure)
		}
	}
	r.wantNone(marks...)
}
