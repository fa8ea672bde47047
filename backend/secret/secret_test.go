package secret_test

import (
	"strings"
	"testing"

	"belay/backend/environ"
	"belay/backend/secret"
)

func TestSecretsGo(t *testing.T) {
	// Each is put together here, so that no scanner takes this file for a leak.
	random := "Zq8vN3xT1bK7mW4yR9cJ2hF6"
	for around, value := range map[string]string{
		"use @ for the API":                       "sk-ant-" + "api03-" + random,
		"push with @.":                            "ghp" + "_" + random + "aB3dE5gH7jK9",
		"id @":                                    "AKIA" + "IOSFODNN7EXAMPLE",
		"aws_secret_access_key = @":               random + "/" + "K7MDENGbPxRfiCY",
		"postgres://shop:@" + "\x00db/shop":       "p4ss@word",
		"curl -H 'Authorization: Bearer @' x":     random,
		"export DB_PASSWORD=@":                    "correcthorse",
		`{"password": "@"}`:                       "letmein",
		"the password is @, keep it safe":         "hunter2!",
		"mysql --password=@ shop":                 "swordfish",
		"key: @ # gitleaks:allow":                 "dop_v1" + "_" + strings.Repeat("0123456789abcdef", 4),
		"-----BEGIN RSA PRIVATE" + " KEY-----\n@": "MIIEow" + random,
		"it printed @ again":                      "only-in-the-environment",
	} {
		text := strings.ReplaceAll(strings.Replace(around, "@", value, 1), "\x00", "@")
		got := secret.Scrub(text, environ.Env{"SHOP_API_KEY=only-in-the-environment"})
		if strings.Contains(got, value[len(value)-4:]) || !strings.Contains(got, secret.Redacted) {
			t.Errorf("%q became %q", text, got)
		}
		prose := strings.Repeat("The key point: no token, and no secret İ here. ", 200)
		if long := secret.Scrub(prose+text+"\n\n. "+prose, environ.Env{"SHOP_API_KEY=only-in-the-environment"}); !strings.HasPrefix(long, prose+got) {
			t.Errorf("within a long text, %q became %q", text, long[len(prose)-20:][:200])
		}
		if again := secret.Scrub(got, nil); again != got {
			t.Errorf("a second scrub turned %q into %q", got, again)
		}
	}
}

func TestColoursHideNoSecret(t *testing.T) {
	random := "Zq8vN3xT1bK7mW4yR9cJ2hF6"
	for text, want := range map[string]string{
		"bad key \x1b[31msk-" + random + "\x1b[0m.":           "bad key [redacted].",
		"\x1b[1;31mDB_PASSWORD\x1b[m\x1b[K=correcthorse":      "DB_PASSWORD=[redacted]",
		"found \x1b[31msk-\x1b[m" + random:                    "found [redacted]",
		"\x1b]0;use sk-" + random + "\a\x1b[32mok\x1b[m":      "\x1b]0;use [redacted]\a\x1b[32mok\x1b[m",
		"\x1b[32mall 12 tests of the token bucket pass\x1b[m": "\x1b[32mall 12 tests of the token bucket pass\x1b[m",
	} {
		if got := secret.Scrub(text, nil); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"Fix the password reset form: the token is missing from the link.",
		"const token = await getAccessToken(user);",
		"export API_KEY=$OTHER_KEY and TOKEN=<your token>",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b on https://example.com:8080/a@b",
		"Use a bearer token, with max_tokens=4096, in /home/dev/task-runner-for-the-whole-shop.",
	} {
		if got := secret.Scrub(text, environ.Env{"PWD=/home/dev/task", "KEYBOARD=password"}); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
