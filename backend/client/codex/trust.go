package codex

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"belay/backend/client"
	"belay/backend/client/internal/repo"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/foreign"
)

const trusted = "trusted"

// Trusts implements client.FolderTruster. Codex asks only in a repository or a folder with Codex settings.
func (Client) Trusts(login client.Login) (bool, error) {
	place, err := repo.Locate(login.Dir)
	if err != nil {
		return false, err
	}
	config, _, err := readConfig(login)
	if err != nil {
		return false, err
	}
	level := config.trustIn(place)
	return level == trusted || level == "" && place.Root == "" && !hasSettings(login, place.Dir), nil
}

func hasSettings(login client.Login, dir string) bool {
	settings, err := os.Stat(filepath.Join(dir, ".codex"))
	if err != nil {
		return false
	}
	home, err := os.Stat(homeDir(login))
	return err != nil || !os.SameFile(settings, home)
}

// trustIn is the recorded answer for the folder itself or for its repository. No other parent counts.
func (c config) trustIn(place repo.Place) string {
	for _, dir := range []string{place.Dir, place.Root, place.Main} {
		for key, project := range c.Projects {
			same := key == dir || runtime.GOOS == "windows" && strings.EqualFold(strings.TrimPrefix(key, `\\?\`), dir)
			if same && dir != "" && project.Trust != "" {
				return project.Trust
			}
		}
	}
	return ""
}

// Trust implements client.FolderTruster.
func (Client) Trust(login client.Login) error { return trust(login, true) }

// TrustOnly implements client.FolderTruster.
func (Client) TrustOnly(login client.Login) error { return trust(login, false) }

func trust(login client.Login, whole bool) error {
	place, err := repo.Locate(login.Dir)
	if err != nil {
		return err
	}
	before, text, err := readConfig(login)
	if err != nil {
		return err
	}
	path := configFile(login)
	switch before.trustIn(place) {
	case trusted:
		return nil
	case "":
	default:
		return fault.New(fault.Refused, "%s marks %s as untrusted; change that there to trust it", path, place.Dir)
	}
	dir := place.Top(whole)
	text, err = withTrust(text, dir)
	var after config
	if err != nil || foreign.DecodeTOML(text, &after) != nil || after.trustIn(place) != trusted {
		return fmt.Errorf("cannot add to the projects in %s: start `codex` in %s and trust it there", path, dir)
	}
	return files.Replace(path, text)
}

// withTrust adds to the text and changes none of it, so that comments and layout survive.
func withTrust(text []byte, dir string) ([]byte, error) {
	entry, err := toml.Marshal(table{dir: trusted})
	if err != nil {
		return nil, err
	}
	key := string(entry[:bytes.LastIndex(entry, []byte(" = "))])
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, newline...)
	}
	const setting = `trust_level = "trusted"`
	insert := func(at int, addition string) []byte { return slices.Insert(text, at, []byte(addition)...) }

	var parser unstable.Parser
	parser.Reset(text)
	for atTop := true; parser.NextExpression(); {
		node := parser.Expression()
		keys, end := keysOf(node)
		switch {
		case node.Kind != unstable.KeyValue:
			atTop = false
			if slices.Equal(keys, []string{"projects", dir}) {
				return insert(end+bytes.IndexByte(text[end:], '\n')+1, setting+newline), nil
			}
		case atTop && slices.Equal(keys, []string{"projects"}):
			addition := " " + key + " = { " + setting + " }"
			if entries := node.Value().Children(); entries.Next() {
				addition += ","
			}
			return insert(end+bytes.IndexByte(text[end:], '{')+1, addition), nil
		}
	}
	return insert(len(text), newline+"[projects."+key+"]"+newline+setting+newline), parser.Error()
}

// keysOf returns the parts of an expression's key, and the offset after the last.
func keysOf(node *unstable.Node) (keys []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		keys, end = append(keys, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return keys, end
}
