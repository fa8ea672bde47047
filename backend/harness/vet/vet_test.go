package vet_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"belay/backend/client/portable"
	"belay/backend/harness/vet"
)

// They are put together here so that no scanner takes this file for a leak.
const (
	github = "ghp_" + "Zq8Lm3Xv7Tn2Rb5Kc9Wd4Hy6Fj1Ps0Ag8Ue3"
	opaque = "q7Lm2Xv9" + "Tn4Rb6Kc8Wd3Hy5F"
	weak   = "tulip" + "garden"
)

func clean(t *testing.T, harness portable.Harness, gone ...string) portable.Capture {
	t.Helper()
	before, _ := json.Marshal(harness)
	capture, err := vet.Clean(portable.Capture{Harness: harness})
	if err != nil {
		t.Fatalf("%s: %v", before, err)
	}
	if after, _ := json.Marshal(harness); string(after) != string(before) {
		t.Errorf("Clean changed what it was given: %s", after)
	}
	all, _ := json.Marshal(capture)
	for _, secret := range gone {
		if strings.Contains(string(all), secret) {
			t.Errorf("%q is still in %s", secret, all)
		}
	}
	return capture
}

func TestProseLosesOnlyItsCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"Push with " + github + ".":                                                        "Push with [REDACTED].",
		"curl -H 'Authorization: Bearer " + opaque + "' x":                                 "curl -H 'Authorization: Bearer [REDACTED]' x",
		"export SHOP_API_KEY=" + opaque:                                                    "export SHOP_API_KEY=[REDACTED]",
		"My API key is `" + opaque + "`; mind it.":                                         "My API key is `[REDACTED]`; mind it.",
		"The staging password is hunter22x":                                                "The staging password is [REDACTED]",
		"Run `deploy --token " + opaque + "`.":                                             "Run `deploy --token [REDACTED]`.",
		"Use postgres://app:" + weak + "@db/shop":                                          "Use postgres://app:[REDACTED]@db/shop",
		"We run postgres at postgres://postgres:postgres@localhost/":                       "We run postgres at postgres://postgres:[REDACTED]@localhost/",
		"See https://x.test/a?key=" + opaque + "&page=2.":                                  "See https://x.test/a?key=[REDACTED]&page=2.",
		"Post to https://chat.test/api/webhooks/12/" + opaque:                              "Post to https://chat.test/api/webhooks/12/[REDACTED]",
		"-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----\nNext.": "[REDACTED]\nNext.",
	} {
		if got := clean(t, portable.Harness{Rules: text}); got.Harness.Rules != want || len(got.Notes) != 1 {
			t.Errorf("%q became %q, with %v", text, got.Harness.Rules, got.Notes)
		}
	}
	for _, text := range []string{
		"Never print a token, password or secret. The API key is in the vault. Keep under 200000 tokens.",
		"The token bug was fixed in commit 3f9a1c07be52d84a6f10c9e7d2b5a8f4c6e0d1b3, and the key one in a1b2c3d.",
		"Rotate the token. " + opaque + " is the build, and the secret 3f9a1c07be52d84a6f10c9e7d2b5a8f4c6e0d1b3 commit is gone.",
		"Set GITHUB_TOKEN=$GITHUB_TOKEN, API_KEY=<your key>, OPENAI_API_KEY=your-key-here, MAX_TOKENS=100000 and SSH_KEY=~/.ssh/id_ed25519.",
		"Pass the --token flag, or --password instead. Use Bearer authentication, as `Authorization: Bearer ${TOKEN}`.",
		"Read https://docs.test/d/" + opaque + "/edit?usp=sharing and clone ssh://git@host.test/shop.git",
		"Connect to postgres://app:${DB_PASSWORD}@db/shop. Use task-management-and-planning-skills with scikit-learn.",
	} {
		if got := clean(t, portable.Harness{Rules: text}); got.Harness.Rules != text || got.Notes != nil {
			t.Errorf("%q became %q", text, got.Harness.Rules)
		}
	}
}

func TestAHookWithACredentialStaysBehind(t *testing.T) {
	for travels, commands := range map[bool][]string{
		false: {
			"notify " + github, "notify --token " + weak, "notify --api-key='" + weak + "'", "TOKEN=" + weak + " notify", "notify " + opaque,
			`curl -H "X-Api-Key: ` + weak + `" x`, "curl -u me:" + weak + " x", "curl https://x.test/hook/" + opaque,
			`sh -c 'notify --password ` + weak + `'`, "psql postgres://me:" + weak + "@db", `notify --token "${TOKEN:-` + weak + `}"`,
		},
		true: {
			`notify --token "$TOKEN"`, `notify --token "$(cat ~/.token)"`, "notify --token-file /run/secrets/token", "count --max-tokens 4000",
			`curl -H "Authorization: Bearer ${TOKEN}" https://x.test/v1/events`, "git diff 3f9a1c07be52d84a6f10c9e7d2b5a8f4c6e0d1b3",
			`jq -r '.tool_input.command' | sort --key 2 >> "$CLAUDE_PROJECT_DIR"/log.txt`, "python3 ~/.claude/hooks/check-secrets.py",
			"/tmp/TestSomething1234567890/001/home/hooks/guard.sh", `echo "Never commit a secret: check first"`, "docker run -u 1000:1000 lint",
			`grep -qE '(password|secret|token)=' && exit 2`, "node hooks/guard2026v3beta1x.mjs",
		},
	} {
		for _, command := range commands {
			got := clean(t, portable.Harness{Hooks: []portable.Hook{{Event: "Stop", Command: command}}}, github, opaque, weak)
			if (len(got.Harness.Hooks) == 1) != travels || !travels && (got.Notes[0].Kind != portable.Dropped || got.Notes[0].Item != "Stop, number 1") {
				t.Errorf("%s: %+v", command, got)
			}
		}
	}
}

func TestAServerWithAnEmbeddedCredentialStaysBehind(t *testing.T) {
	args := func(args ...string) portable.Server { return portable.Server{Command: "npx", Args: args} }
	for travels, servers := range map[bool][]portable.Server{
		false: {
			args("--token", weak), args("--accessToken=" + weak), args("-e", "DB_PASSWORD="+weak), args("--header", "Authorization: Bearer "+weak),
			args("postgresql://me:" + weak + "@db/shop"), args(opaque), args("--config", `{"apiKey":"`+weak+`"}`), args("Server=db;Password=" + weak + ";"),
			{Command: "serve --token " + weak}, {Command: "x", Dir: "/" + github},
			{URL: "https://me:" + weak + "@x.test"}, {URL: "https://" + weak + "@x.test"}, {URL: "https://x.test?api_key=" + weak},
			{URL: "https://x.test/mcp?a=1&tavilyApiKey=" + weak}, {URL: "https://x.test/s/" + opaque + "/mcp"}, {URL: "https://x.test/mcp?k=" + opaque},
			{URL: "https://x.test/0b5c1e9a-77aa-4c3d-9e21-5f6a7b8c9d0e/sse"}, {URL: "${BASE}/mcp?token=" + weak},
			{URL: "https://x.test/3f9a1c07be52d84a6f10c9e7d2b5a8f4c6e0d1b3/sse"},
		},
		true: {
			args("-y", "@modelcontextprotocol/server-filesystem", "/home/é/My Files"), args("--token", "${TOKEN}"), args("-e", "GITHUB_TOKEN", "image"),
			args("postgresql://me@localhost:5432/shop"), args("--auth", "oauth2", "--project-ref", opaque), args("--header", "Authorization:${AUTH}"),
			args("git+https://x.test/a/b@3f9a1c07be52d84a6f10c9e7d2b5a8f4c6e0d1b3"), args("image@sha256:" + strings.Repeat("3f9a1c07", 8)),
			{URL: "https://x.test/v1/mcp?api_key=${KEY}&read_only=true"}, {URL: "http://127.0.0.1:8080/sse"},
		},
	} {
		for _, server := range servers {
			server.Name = "shop"
			got := clean(t, portable.Harness{Servers: []portable.Server{server}}, github, weak)
			if (len(got.Harness.Servers) == 1) != travels || !travels && (got.Notes[0].Kind != portable.Dropped || got.Notes[0].Item != "shop") {
				t.Errorf("%+v: %+v", server, got.Notes)
			}
		}
	}
}

func TestValuesBecomeReferences(t *testing.T) {
	harmless := map[string]string{
		"LOG_LEVEL": "debug", "GOOGLE_APPLICATION_CREDENTIALS": "/home/me/key.json", "SLACK_TOKEN": "${SLACK_TOKEN}", "AUTH_MODE": "oauth", "EMPTY_TOKEN": "",
		"MAX_TOKENS": "4096", "MODEL": "claude-sonnet-4-5-20250929", "TENANT_ID": "0b5c1e9a-77aa-4c3d-9e21-5f6a7b8c9d0e", "TOKEN_URL": "https://x.test/token",
	}
	got := clean(t, portable.Harness{
		Rules: "The door code is " + weak + ". We run postgres.",
		Hooks: []portable.Hook{{Event: "Stop", Command: "notify " + weak}},
		Servers: []portable.Server{
			{Name: "plain", Env: harmless},
			{Name: "a", Env: map[string]string{"API_KEY": weak, "GITHUB_TOKEN": github, "DB": "postgres://me:s3cr3tpw@db", "PGPASSWORD": "postgres"}},
			{Name: "b", Env: map[string]string{"API_KEY": "other-value", "GITHUB_TOKEN": github, "SLACK_TOKEN": "mine-alone", "ODD": opaque, "COPY": weak}},
			{Name: "c-d", Headers: map[string]string{"Authorization": "Bearer first-one", "X-Api-Key": "${KEY:-fallback-key}", "X-Team": "shop"}},
			{Name: "c.d", Headers: map[string]string{"Authorization": "Bearer second-one", "Cookie": "sid=third-one"}},
		},
		Subagents: []portable.Subagent{{Name: "x", Description: "Knows first-one", Prompt: "s3cr3tpw"}},
		Commands:  []portable.Command{{Name: "x", Description: github, ArgumentHint: weak, Prompt: opaque}},
	}, weak, github, opaque, "s3cr3tpw", "other-value", "mine-alone", "first-one", "second-one", "third-one", "fallback-key")
	for i, want := range []map[string]string{
		harmless,
		{"API_KEY": "${A_API_KEY}", "GITHUB_TOKEN": "${GITHUB_TOKEN}", "DB": "${DB}", "PGPASSWORD": "${PGPASSWORD}"},
		{"API_KEY": "${B_API_KEY}", "GITHUB_TOKEN": "${GITHUB_TOKEN}", "SLACK_TOKEN": "${B_SLACK_TOKEN}", "ODD": "${ODD}", "COPY": "${COPY}"},
		{"Authorization": "Bearer ${C_D_AUTHORIZATION}", "X-Api-Key": "${KEY}", "X-Team": "shop"},
		{"Authorization": "Bearer ${C_D_AUTHORIZATION_2}", "Cookie": "${C_D_COOKIE}"},
	} {
		if server := got.Harness.Servers[i]; !maps.Equal(server.Env, want) && !maps.Equal(server.Headers, want) {
			t.Errorf("%+v, want %v", server, want)
		}
	}
	if notes, _ := json.Marshal(got.Notes); !strings.Contains(string(notes), "export C_D_AUTHORIZATION_2 ") || !strings.HasSuffix(got.Harness.Rules, "run postgres.") {
		t.Errorf("%s\n%s", notes, got.Harness.Rules)
	}
	if again := clean(t, got.Harness); !reflect.DeepEqual(again.Harness, got.Harness) || again.Notes != nil {
		t.Errorf("cleaning twice gave %+v", again)
	}
}

func TestARuleWithACredentialStaysBehind(t *testing.T) {
	got := clean(t, portable.Harness{Permissions: []portable.Permission{
		{Decision: "allow", Rule: "Bash(PGPASSWORD=" + weak + " psql:*)"}, {Decision: "deny", Rule: "Bash(echo " + github + ")"},
		{Decision: "deny", Rule: "Bash(docker login --password:*)"}, {Decision: "deny", Rule: "Bash(export AWS_SECRET_ACCESS_KEY=*)"},
		{Decision: "deny", Rule: "Read(./secrets/**)"}, {Decision: "ask", Rule: "Bash(gh auth token *)"},
	}}, weak, github)
	if len(got.Harness.Permissions) != 4 || got.Notes[0].Kind != portable.Dropped || got.Notes[1].Kind != portable.Loosened {
		t.Errorf("%+v", got)
	}
}

func TestUnsafeNamesStayBehind(t *testing.T) {
	harness := portable.Harness{Commands: []portable.Command{{Name: "git:commit"}, {Name: "git:..:x"}}}
	for _, name := range []string{"révision_1.2", "", "..", "../x", `a\b`, "a:b", ".hidden", "-rf", "a;b", "a\nb", "NUL", "x.", "RÉVISION_1.2", github, strings.Repeat("a", 300)} {
		harness.Skills, harness.Subagents = append(harness.Skills, portable.Skill{Name: name}), append(harness.Subagents, portable.Subagent{Name: name})
	}
	got := clean(t, harness, github)
	if h := got.Harness; len(h.Skills) != 1 || len(h.Subagents) != 1 || len(h.Commands) != 1 || len(got.Notes) != 29 {
		t.Errorf("%+v", got)
	}
}

func TestTheScanFailsClosed(t *testing.T) {
	if _, err := vet.Clean(portable.Capture{Harness: portable.Harness{Source: github}}); err == nil || strings.Contains(err.Error(), github) {
		t.Errorf("a field that nothing cleans gave %v", err)
	}
	if _, err := vet.Clean(portable.Capture{Harness: portable.Harness{Servers: []portable.Server{{Name: "a", Transport: github}}}}); err == nil {
		t.Error("one inside a server passed")
	}
	if got, _ := vet.Clean(portable.Capture{Notes: []portable.Note{{Item: github, Reason: "near " + github}}}); got.Notes[0].Reason != "near [REDACTED]" {
		t.Errorf("%+v", got.Notes)
	}
}
