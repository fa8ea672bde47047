package porting

import (
	"path/filepath"
	"slices"
	"strings"
)

// mayHoldCredentials goes by the name alone, since such a file must not be opened.
func mayHoldCredentials(path string) bool {
	path = strings.ToLower(filepath.ToSlash(path))
	name := filepath.Base(path)
	matches := func(patterns string) bool {
		return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
			matched, _ := filepath.Match(pattern, name)
			return matched
		})
	}
	if matches("*.md *.markdown *.mdx") { // Prose about credentials, which is vetted as all prose is.
		return false
	}
	return matches(`.env .env[._-]* *.env .envrc .dev.vars *credential* *secret* token tokens *[._-]token token.* tokens.* *password*
		auth.json oauth_creds.json google_accounts.json *oauth-token* .claude.json* .mcp.json mcp_config.json settings.json
		settings.local.json config.toml .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd id_rsa* id_dsa* id_ecdsa* id_ed25519*
		*.pem *.key *.p12 *.pfx *.tfvars`) ||
		slices.ContainsFunc(strings.Fields(".ssh .aws .azure .gnupg .kube .docker .config/gh .config/gcloud proc"), func(dir string) bool {
			return strings.Contains(path, "/"+dir+"/")
		})
}

func linksToCredentials(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && mayHoldCredentials(target)
}
