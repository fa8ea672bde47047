// Package pull pushes a card's branch and opens a pull request for it, through gh.
package pull

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
)

const (
	timeLimit = 5 * time.Minute
	// GitHub refuses a title over 256 characters, and a body over 65,536.
	maxTitle, maxBody = 250, 60_000
)

// Request is a pull request to open.
type Request struct {
	// Folder is the card's worktree, whose work is committed.
	Folder        git.Folder
	Branch, Trunk string
	Title, Body   string
	// Allowed is the setting config.PRRemotes.
	Allowed []string
}

// Open pushes the branch, never by force, and returns the address of its pull request. It makes one only if the branch
// has none, so it may be repeated after a crash, or to push more commits.
func Open(ctx context.Context, r Request) (address string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	remote, err := Check(ctx, r.Folder, r.Trunk, r.Allowed)
	if err != nil {
		return "", err
	} else if r.Branch == r.Trunk {
		return "", fault.New(fault.Refused, "%s is the trunk; a pull request needs a branch of its own", r.Branch)
	}
	ref := "refs/heads/" + r.Branch
	commit, err := r.Folder.Run(ctx, "show-ref", "--verify", "--hash", ref)
	if err != nil {
		return "", err
	}
	// Asking first finds a gh that is signed out before anything is published.
	address, ended, err := r.existing(ctx, remote, commit)
	if err != nil || ended {
		return address, err
	}
	if _, err := r.Folder.Run(ctx, "push", "--no-follow-tags", "--recurse-submodules=no", "--", remote.Name, commit+":"+ref); err != nil {
		return "", fault.New(fault.Failed, "%s was not pushed, and Belay never forces a push; put that right, then retry: %s", r.Branch, r.tell(err.Error()))
	} else if address != "" {
		return address, nil
	}
	title := cmp.Or(plain.Line(secret.Scrub(r.Title, r.Folder.Env), maxTitle), r.Branch)
	printed, err := r.gh(ctx, plain.Clip(secret.Scrub(r.Body, r.Folder.Env), maxBody),
		"create", "--repo="+remote.Repo, "--base="+r.Trunk, "--head="+r.Branch, "--title="+title, "--body-file=-")
	if err != nil {
		return "", err
	}
	return webAddress(printed[strings.LastIndex(printed, "\n")+1:])
}

// existing finds the branch's open pull request, or else one that has ended at this very commit.
func (r Request) existing(ctx context.Context, remote Remote, commit string) (address string, ended bool, err error) {
	printed, err := r.gh(ctx, "", "list", "--repo="+remote.Repo, "--base="+r.Trunk, "--head="+r.Branch, "--state=all",
		"--json=url,state,headRefOid,isCrossRepository")
	if err != nil {
		return "", false, err
	}
	var pulls []struct {
		URL, State, HeadRefOid string
		IsCrossRepository      bool
	}
	if err := json.Unmarshal([]byte(printed), &pulls); err != nil {
		return "", false, fmt.Errorf("read the answer of gh pr list: %w", err)
	}
	for _, pull := range pulls {
		if open := pull.State == "OPEN"; !pull.IsCrossRepository && (open || address == "" && pull.HeadRefOid == commit) {
			address, ended = pull.URL, !open
		}
	}
	if address != "" {
		address, err = webAddress(address)
	}
	return address, ended, err
}

func (r Request) gh(ctx context.Context, input string, args ...string) (string, error) {
	program, err := r.Folder.Env.LookPath("gh", r.Folder.Dir)
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"pr"}, args...)...)
	proc.Group(cmd)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Folder.Dir, strings.NewReader(input), &complaint, time.Second
	cmd.Env = r.Folder.Env.Without("GH_FORCE_TTY", "CLICOLOR_FORCE").With("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1")
	printed, err := cmd.Output()
	if err != nil {
		return "", fault.New(fault.Failed, "gh pr %s: %s (%w); check `gh auth status`, then retry", args[0], r.tell(complaint.String()), err)
	}
	return strings.TrimSpace(string(printed)), nil
}

func (r Request) tell(complaint string) string {
	return plain.Line(secret.Scrub(complaint, r.Folder.Env), 600)
}

// webAddress lets through only what is safe as a link.
func webAddress(text string) (string, error) {
	if parsed, err := url.Parse(text); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		return parsed.String(), nil
	}
	return "", fault.New(fault.Failed, "gh gave %.80q in place of the pull request's address; see `gh pr list`", text)
}
