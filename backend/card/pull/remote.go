package pull

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"belay/backend/config"
	"belay/backend/fault"
	"belay/backend/git"
)

// Remote is where a card's branch goes.
type Remote struct {
	// Name is git's name for it, and Repo its HOST/OWNER/NAME.
	Name, Repo string
}

// Check finds the remote that the trunk follows, or else origin, and refuses it unless each of its push URLs matches
// an entry of allowed, the setting config.PRRemotes. It also needs gh to be installed.
func Check(ctx context.Context, folder git.Folder, trunk string, allowed []string) (Remote, error) {
	name, _ := folder.Run(ctx, "config", "--get", "branch."+trunk+".remote") // It fails when there is none.
	if name == "." {
		name = ""
	}
	remote := Remote{Name: cmp.Or(name, "origin")}
	urls, err := folder.Run(ctx, "remote", "get-url", "--push", "--all", "--", remote.Name)
	if err != nil {
		return remote, fault.New(fault.Refused, "%s has no remote %s to open a pull request on; add it with `git remote add`", folder.Dir, remote.Name)
	}
	for address := range strings.SplitSeq(urls, "\n") {
		repo, ok := locate(address)
		if !ok {
			return remote, fault.New(fault.Refused, "the remote %s does not push to a plain HOST/OWNER/NAME over https or ssh; see `git remote -v`", remote.Name)
		} else if !slices.ContainsFunc(allowed, func(entry string) bool { return allows(entry, repo) }) {
			return remote, fault.New(fault.Refused, "%s is not among the remotes that cards may push to; add it to the setting %s", repo, config.PRRemotes.Name)
		}
		remote.Repo = cmp.Or(remote.Repo, repo)
	}
	if _, err := folder.Env.LookPath("gh", folder.Dir); err != nil {
		return remote, fault.New(fault.Refused, "%w; install the GitHub CLI, and run `gh auth login`", err)
	}
	return remote, nil
}

// locate turns a push URL into HOST/OWNER/NAME, with no credentials and no default port.
func locate(address string) (repo string, ok bool) {
	host, rest, ok := split(address)
	owner, name, _ := strings.Cut(rest, "/")
	return host + "/" + rest, ok && isPlain(owner) && isPlain(name)
}

func split(address string) (host, rest string, ok bool) {
	if !strings.Contains(address, "://") { // git reads [USER@]HOST:PATH as ssh.
		authority, rest, found := strings.Cut(address, ":")
		if !found || strings.Contains(authority, "/") {
			return "", "", false
		}
		address = "ssh://" + authority + "/" + strings.TrimPrefix(rest, "/")
	}
	parsed, err := url.Parse(address)
	if err != nil || strings.ContainsAny(address, `?#\`) || parsed.RawPath != "" {
		return "", "", false
	}
	port, known := map[string]string{"https": ":443", "http": ":80", "ssh": ":22"}[parsed.Scheme]
	// git decodes an ssh URL before it looks for the host, so an escape could end the host early.
	ambiguous := parsed.Scheme == "ssh" && strings.Contains(address, "%")
	rest = strings.TrimSuffix(strings.ToLower(strings.Trim(parsed.Path, "/")), ".git")
	return strings.TrimSuffix(strings.ToLower(parsed.Host), port), rest, known && !ambiguous && isPlain(strings.ToLower(parsed.Hostname()))
}

func isPlain(part string) bool {
	return strings.Trim(part, ".") != "" && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// allows matches an entry, which is HOST/OWNER/NAME or a URL. Only its owner and name may hold a *.
func allows(entry, repo string) bool {
	entry = strings.TrimSpace(entry)
	if !strings.Contains(entry, "://") && !strings.Contains(entry, "@") {
		entry = "https://" + entry
	}
	host, pattern, ok := split(strings.ReplaceAll(entry, "*", "~"))
	rest, sameHost := strings.CutPrefix(repo, host+"/")
	matches, _ := path.Match(strings.ReplaceAll(pattern, "~", "*"), rest) // A broken pattern allows nothing.
	return ok && sameHost && matches
}
