package custom

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/cmdline"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/fault"
)

// argumentLimit is the longest single argument that Linux passes.
const argumentLimit = 128<<10 - 1

// Client is a valid spec. It implements client.Headless.
type Client struct {
	spec   spec
	groups []group
	source []byte
}

// Name implements client.Client.
func (c *Client) Name() string { return c.spec.Name }

// Title implements client.Client.
func (c *Client) Title() string { return c.spec.Name }

// InstallHint implements client.Client.
func (c *Client) InstallHint() string { return "belay client show " + c.spec.Name }

// Source is the spec as it was written.
func (c *Client) Source() []byte { return c.source }

// Modes implements client.Headless.
func (c *Client) Modes() []string {
	first := c.spec.Modes.Default
	return append([]string{first}, slices.DeleteFunc(slices.Clone(c.spec.Modes.Allowed), func(mode string) bool { return mode == first })...)
}

func isScript(program string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(filepath.Ext(program)))
}

// Open finds the program for a run in dir. After an error the login names it as the spec does.
func (c *Client) Open(env environ.Env, dir string) (client.Login, error) {
	variable := config.Variable(c.Name() + ".bin")
	opened := client.Login{Program: cmp.Or(strings.TrimSpace(env.Get(variable)), c.spec.Bin), Env: env, Dir: dir}
	path := opened.Program
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		path = env.UserHome() + path[1:]
	}
	var err error
	if !isScript(path) {
		path, err = env.LookPath(path, dir)
	} else if _, err = env.LookPath("node", dir); err == nil {
		path = opened.Abs(path)
		_, err = os.Stat(path)
	}
	if err != nil {
		return opened, fault.New(fault.Failed, `%s cannot be run: %w; correct "bin" in its spec, or set %s`, c.Name(), err, variable)
	}
	opened.Program = path
	return opened, nil
}

// Job implements client.Headless.
func (c *Client) Job(request client.JobRequest) (job client.Job, err error) {
	mode := cmp.Or(strings.TrimSpace(request.Mode), c.modeFor(request.Level))
	known := slices.IndexFunc(c.spec.Modes.Allowed, func(each string) bool { return strings.EqualFold(each, mode) })
	if err := c.refuse([]string{mode, request.Model}); err != nil {
		return job, err
	} else if known < 0 {
		return job, fault.New(fault.Usage, "%s has no mode %q; its modes are %s", c.Name(), mode, strings.Join(c.Modes(), ", "))
	}
	values := map[string]string{
		"prompt": "PROMPT", "promptFile": request.PromptFile, "cwd": request.Login.Dir, "runDir": request.Scratch,
		"mode": c.spec.Modes.Allowed[known], "model": request.Model, "resume": request.Resume.ID,
	}
	if request.MaxTurns > 0 {
		values["maxTurns"] = strconv.Itoa(request.MaxTurns)
	}
	for _, key := range []string{"model", "resume"} {
		if strings.HasPrefix(values[key], "-") {
			return job, fault.New(fault.Usage, "%q would be read as a flag, so it cannot be the value of {{%s}}", values[key], key)
		}
	}
	// The flags are judged with a stand-in for the prompt, which may speak of anything.
	standIn := c.fill(values)
	if err := c.refuse(standIn); err != nil {
		return job, err
	}
	values["prompt"] = argv.AsText(strings.ReplaceAll(request.Prompt, "\x00", ""))
	job = client.Job{Args: c.fill(values), PromptOnStdin: c.spec.Stdin == "pipe"}
	const remedy = `use {{promptFile}} or "stdin": "pipe" in its spec`
	program := request.Login.Program
	switch {
	case slices.ContainsFunc(job.Args, func(arg string) bool { return len(arg) > argumentLimit }):
		err = fault.New(fault.Usage, "the prompt is too long to be an argument of %s; %s", c.Name(), remedy)
	case cmdline.IsBatch(program) && !slices.Equal(standIn, job.Args):
		err = fault.New(fault.Refused, "%s is a batch file, whose shell would act on the prompt; %s", program, remedy)
	case isScript(program):
		job.Args = append([]string{program}, job.Args...)
		job.Program, err = request.Login.Env.LookPath("node", request.Login.Dir)
	}
	return job, err
}

// modeFor is the default mode, unless a leg is to be read-only and the spec has a mode that says so.
func (c *Client) modeFor(level client.Level) string {
	for _, mode := range c.spec.Modes.Allowed {
		if level == client.LevelReadOnly && slices.Contains([]string{"read-only", "read_only", "readonly", "plan"}, strings.ToLower(mode)) {
			return mode
		}
	}
	return c.spec.Modes.Default
}

// fill makes one pass, so a value that holds a placeholder stays text.
func (c *Client) fill(values map[string]string) []string {
	args := []string{}
	for _, g := range c.groups {
		if g.optional && slices.ContainsFunc(keysIn(g.words...), func(key string) bool { return values[key] == "" }) {
			continue
		}
		for _, word := range g.words {
			args = append(args, placeholder().ReplaceAllStringFunc(word, func(match string) string { return values[keyOf(match)] }))
		}
	}
	return args
}

func (c *Client) refuse(args []string) error {
	for _, arg := range args {
		for _, flag := range c.spec.ForbiddenFlags {
			if flag != "" && (arg == flag || strings.HasPrefix(arg, flag+"=") || strings.HasSuffix(arg, "="+flag)) {
				return fault.New(fault.Refused, `%q is among the "forbiddenFlags" of %s; remove it`, arg, c.Name())
			}
		}
	}
	return client.RefuseBypass(args)
}
