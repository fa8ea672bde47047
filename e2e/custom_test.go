package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/rig"
)

func TestCustomClientsAreAddedCheckedAndRemoved(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("spec.json", r.Run("client", "template", "--name", "my-muse"))
	file := rig.JSON[map[string]string](r, "client", "add", "spec.json")["file"]
	r.Write("spec.json", `{"name": "my-muse", "bin": "muse", "args": [["-m", "{{model}}"], "{{prompt}}"]}`)
	r.Refuses(3, "--force", "client", "add", "spec.json")
	r.Run("client", "add", "--force", "spec.json")
	r.Contains("the spec", r.Run("client", "show", "My-Muse"), `"bin": "muse"`)
	r.Write("bad.json", `{"bin": "muse", "args": ["--yolo", "{{prompt}}"]}`)
	r.Refuses(3, "bypasses permissions", "client", "add", "bad.json")

	r.Write("muse.mjs", "")
	r.Env = r.Env.With("BELAY_MY_MUSE_BIN=muse.mjs")
	checked := rig.JSON[struct {
		Program string
		Args    []string
	}](r, "client", "check", "my-muse", "--prompt", "-v {{cwd}}")
	if filepath.Base(checked.Program) != "node" || !slices.Equal(checked.Args, []string{filepath.Join(r.Repo, "muse.mjs"), "Task: -v {{cwd}}"}) {
		t.Errorf("%+v", checked)
	}

	r.Must(os.WriteFile(filepath.Join(filepath.Dir(file), "broken.json"), []byte("{"), 0o600))
	rows := rig.JSON[[]wire.HeadlessLogin](r, "client", "ls")
	broken, good := rows[len(rows)-2], rows[len(rows)-1]
	if r.Contains("the problem", wire.Or(broken.Problem, ""), "broken.json", "not JSON"); !broken.Broken || !good.Installed || rows[0].Client != "claude" {
		t.Errorf("%+v", rows)
	}
	r.Run("client", "rm", "broken")
	r.Refuses(1, "no custom client", "client", "show", "broken")
	r.Env = r.Env.With("BELAY_AGENT=card-1")
	r.Refuses(3, "only the owner", "client", "rm", "my-muse")
	r.Env = r.Env.Without("BELAY_AGENT")
}
