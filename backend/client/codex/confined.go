package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/argv"
	"belay/backend/foreign"
)

// ConfinedJob implements client.Confiner. The sandbox "read-only" reads the whole disk, so the run has a profile of its
// own. The answer is the last message, since --output-schema takes no schema with optional fields.
func (Client) ConfinedJob(request client.JobRequest) (client.Job, error) {
	line, err := sandboxOnly(request.Login, argv.Line{})
	if err != nil {
		return client.Job{}, err
	}
	model, _ := parse(request.Args).Last("-m", "--model")
	if model = cmp.Or(request.Model, model); model != "" {
		line = line.With("--model=" + model)
	}
	folder := tomlString(request.Login.Dir)
	for _, setting := range []string{
		`default_permissions="belay-confined"`,
		fmt.Sprintf(`permissions.belay-confined.filesystem={":minimal"="read",%s="read",%s="read"}`, folder, tomlString(installation(request.Login.Program))),
		fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, folder), "project_root_markers=[]", "project_doc_max_bytes=0",
		`approval_policy="never"`, `web_search="disabled"`, "notify=[]", `history.persistence="none"`,
		`shell_environment_policy.inherit="core"`, "allow_login_shell=false", "skills.include_instructions=false",
	} {
		line = line.With("-c", setting)
	}
	for feature := range strings.FieldsSeq("shell_snapshot view_image image_generation multi_agent memories goals browser_use computer_use") {
		line = line.With("-c", "features."+feature+"=false")
	}
	args := slices.Concat([]string{"exec", "--json", "--ephemeral", "--skip-git-repo-check"}, line.Words(), []string{"-"})
	return client.Job{Args: args, PromptOnStdin: true, Level: client.LevelReadOnly}, nil
}

// installation holds Codex's own program, which its sandbox starts again inside itself. npm's is a script, beside
// whose package the real one lies.
func installation(program string) string {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	const scope = string(filepath.Separator) + "@openai"
	if before, _, found := strings.Cut(program, scope+string(filepath.Separator)); found {
		return before + scope
	}
	return program
}

// tomlString is a TOML string.
func tomlString(text string) []byte {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return []byte(foreign.Literal(string(encoded)))
}
