package pull

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/git"
)

func TestTheAllowList(t *testing.T) {
	for address, want := range map[string]bool{
		"https://github.com/acme/shop": true, "https://u:p@GitHub.com:443/Acme/Shop.git/": true, "git@github.com:acme/shop.git": true,
		"ssh://git@github.com:22/acme/shop": true, "github.com:/acme/shop": true,
		"https://github.com.example.test/acme/shop": false, "https://github.com@example.test/acme/shop": false,
		"https://example.test/github.com/acme/shop": false, "https://github.com/acme-2/shop": false, "https://github.com:8443/acme/shop": false,
		"https://github.com/acme/../other/shop": false, "https://github.com/acme/..": false, "https://github.com/acme/shop%2F..": false,
		"https://example.test#@github.com/acme/shop": false, "ssh://example.test%2F@github.com/acme/shop": false,
		"example.test:x@github.com/acme/shop": false, "ext::github.com/acme/shop": false, "file://github.com/acme/shop": false,
		"github.com/acme/shop": false, "./github.com:acme/shop": false, "https://github.com/acme": false,
	} {
		for _, entry := range []string{"github.com/acme/shop", " GitHub.com/ACME/* ", "https://github.com/acme/shop.git", "git@github.com:acme/*"} {
			if repo, ok := locate(address); (ok && allows(entry, repo)) != want {
				t.Errorf("%s against %q: want %v", address, entry, want)
			}
		}
	}
	for _, entry := range []string{"", "*", "*/*/*", "github.com", "github.com/acme", "github.com/acme/sho"} {
		if allows(entry, "github.com/acme/shop") {
			t.Errorf("%q allows it", entry)
		}
	}
}

// hub is as much of GitHub's GraphQL API as gh needs. gh speaks plain HTTP to the host github.localhost, here by proxy.
type hub struct {
	sync.Mutex
	pulls []map[string]any
	// lose makes a pull request, and then fails the answer.
	lose bool
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.Lock()
	defer h.Unlock()
	var asked struct {
		Query     string
		Variables struct{ Input map[string]any }
	}
	_ = json.NewDecoder(r.Body).Decode(&asked)
	var data any
	switch {
	case r.Host != "api.github.localhost" || r.Header.Get("Authorization") != "token dummy":
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
		return
	case strings.Contains(asked.Query, "createPullRequest"):
		pull := asked.Variables.Input
		pull["url"], pull["state"] = fmt.Sprint("http://github.localhost/acme/shop/pull/", len(h.pulls)+1), "OPEN"
		if h.pulls = append(h.pulls, pull); h.lose {
			http.Error(w, "{}", http.StatusBadGateway)
			return
		}
		data = map[string]any{"createPullRequest": map[string]any{"pullRequest": pull}}
	case strings.Contains(asked.Query, "PullRequestList"):
		data = map[string]any{"repository": map[string]any{"pullRequests": map[string]any{"nodes": h.pulls}}}
	case strings.Contains(asked.Query, "RepositoryInfo"):
		data = json.RawMessage(`{"repository":{"id":"R1","name":"shop","owner":{"login":"acme"},"defaultBranchRef":{"name":"main"},"viewerPermission":"WRITE"}}`)
	default:
		data = map[string]any{}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func (h *hub) with(look func()) {
	h.Lock()
	defer h.Unlock()
	look()
}

func TestAPullRequestThroughTheRealGh(t *testing.T) {
	root, h := t.TempDir(), &hub{lose: true}
	server := httptest.NewServer(h)
	defer server.Close()
	folder := git.Folder{Dir: root, Env: environ.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GH_HOST=github.localhost", "GH_TOKEN=dummy",
		"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "GIT_CONFIG_NOSYSTEM=1",
		// This stands in for ssh: it serves the bare repository, and connects to nothing.
		"GIT_SSH_VARIANT=simple", "GIT_SSH_COMMAND=git receive-pack \"$HOME/bare\" #",
	}}
	run := func(args ...string) string {
		t.Helper()
		output, err := folder.Run(t.Context(), args...)
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	if err := files.Replace(filepath.Join(root, ".gitconfig"), []byte("[user]\nname=B\nemail=b@example.invalid\n[push]\nfollowTags=true\n")); err != nil {
		t.Fatal(err)
	}
	run("init", "--bare", "bare")
	run("init", "-b", "main", "my café")
	folder.Dir = filepath.Join(root, "my café")
	run("commit", "--allow-empty", "-m", "Start")
	run("tag", "-m", "Private", "v1")
	run("switch", "-c", "belay/card-1")
	run("commit", "--allow-empty", "-m", "Work")
	request := Request{
		Folder: folder, Branch: "belay/card-1", Trunk: "main", Allowed: []string{"github.localhost/acme/*"},
		Title: "--web $(id)\n\"café\"", Body: "@notes.md `id`\n\n--draft",
	}
	pushed := func() string { return run("-C", "../bare", "for-each-ref", "--format=%(refname) %(subject)") }
	fails := func(r Request, kind fault.Kind, cause, refs string) {
		t.Helper()
		if _, err := Open(t.Context(), r); err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), cause) || pushed() != refs {
			t.Fatalf("got %v, with %q pushed; want %q", err, pushed(), cause)
		}
	}
	opens := func(number int, refs string) {
		t.Helper()
		if address, err := Open(t.Context(), request); err != nil || address != fmt.Sprint("http://github.localhost/acme/shop/pull/", number) || pushed() != refs {
			t.Fatalf("got %q, %v, with %q pushed", address, err, pushed())
		}
	}

	fails(request, fault.Refused, "no remote origin", "")
	run("remote", "add", "origin", "git@github.localhost:acme/shop.git")
	run("config", "url.git@github.localhost:other/.pushInsteadOf", "git@github.localhost:acme/")
	fails(request, fault.Refused, "github.localhost/other/shop is not among", "")
	run("config", "--remove-section", "url.git@github.localhost:other/")
	signedOut := request
	signedOut.Folder.Env = folder.Env.With("GH_TOKEN=stale")
	fails(signedOut, fault.Failed, "gh auth status", "")

	fails(request, fault.Failed, "gh pr create", "refs/heads/belay/card-1 Work")
	opens(1, "refs/heads/belay/card-1 Work")
	h.with(func() {
		if p := h.pulls[0]; len(h.pulls) != 1 || p["title"] != `--web $(id) "café"` || p["body"] != request.Body || p["baseRefName"] != "main" || p["headRefName"] != request.Branch {
			t.Errorf("GitHub was sent %v", h.pulls)
		}
	})
	run("commit", "--allow-empty", "-m", "More")
	opens(1, "refs/heads/belay/card-1 More")
	more := run("rev-parse", "HEAD")
	run("commit", "--amend", "--allow-empty", "-m", "Rewritten")
	fails(request, fault.Failed, "never forces", "refs/heads/belay/card-1 More")

	run("reset", "--hard", more)
	run("-C", "../bare", "branch", "-D", request.Branch)
	h.with(func() { h.lose, h.pulls[0]["state"], h.pulls[0]["headRefOid"] = false, "MERGED", more })
	opens(1, "")
	run("commit", "--allow-empty", "-m", "After")
	opens(2, "refs/heads/belay/card-1 After")
}
