package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"belay/backend/client"
	"belay/backend/fault"
	"belay/backend/files"
)

const (
	trustVar = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"

	trustFolder = "TRUST_FOLDER"
	trustParent = "TRUST_PARENT"
	doNotTrust  = "DO_NOT_TRUST"
)

func trustPath(login client.Login) string {
	return login.Abs(cmp.Or(login.Env.Get(trustVar), configPath(login, "trustedFolders.json")))
}

// Trusts implements client.FolderTruster.
func (Client) Trusts(login client.Login) (bool, error) {
	verdict, _, err := judge(login)
	return verdict == trustFolder || verdict == trustParent, err
}

// Trust implements client.FolderTruster.
func (Client) Trust(login client.Login) error {
	verdict, rules, err := judge(login)
	switch {
	case err != nil, verdict == trustFolder, verdict == trustParent:
		return err
	case verdict == doNotTrust:
		return fault.New(fault.Refused, "Gemini CLI was told not to trust %s: run /permissions there to change that", login.Dir)
	}
	rules[resolved(login.Dir)] = trustFolder
	return writeJSON(trustPath(login), rules)
}

// TrustOnly implements client.FolderTruster. Gemini CLI files trust by folder in any case.
func (c Client) TrustOnly(login client.Login) error { return c.Trust(login) }

// judge finds the rule for the login's folder, which is the longest of those that cover it.
func judge(login client.Login) (verdict string, rules map[string]string, err error) {
	switch forced := login.Env.Get("GEMINI_CLI_TRUST_WORKSPACE"); {
	case forced == "false" || login.Env.Get("GEMINI_RESTRICTED_MODE") == "true":
		return doNotTrust, nil, nil
	case forced == "true" || ownSettings(login).get("security.folderTrust.enabled").Type == gjson.False:
		return trustFolder, nil, nil
	}
	content, err := files.ReadText(trustPath(login))
	if err == nil {
		err = json.Unmarshal(pretty.Spec(content), &rules)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, fmt.Errorf("read %s: %w", trustPath(login), err)
	}
	if rules == nil {
		rules = map[string]string{}
	}
	longest := -1
	for path, rule := range rules {
		folder := path
		if rule == trustParent {
			folder = filepath.Dir(path)
		}
		if covers(folder, login.Dir) && (len(path) > longest || len(path) == longest && rule == doNotTrust) {
			longest, verdict = len(path), rule
		}
	}
	return verdict, rules, nil
}

func covers(folder, dir string) bool {
	folder, dir = resolved(folder), resolved(dir)
	if runtime.GOOS != "linux" {
		folder, dir = strings.ToLower(folder), strings.ToLower(dir)
	}
	inner, err := filepath.Rel(folder, dir)
	return err == nil && filepath.IsLocal(inner)
}
