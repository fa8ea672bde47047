package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

type fields = map[string]any

// sdkClient is the TypeScript SDK's client, in a process of its own.
type sdkClient struct {
	r       *rig.Rig
	steps   *json.Encoder
	answers *bufio.Reader
}

func startSDK(r *rig.Rig) sdkClient {
	node, err := r.Env.LookPath("node", r.Repo)
	r.Must(err)
	cmd := exec.Command(node, filepath.Join("..", "build", "clients", "mcp-client.js"))
	cmd.Env, cmd.Stderr = r.Env, os.Stderr
	in, err := cmd.StdinPipe()
	r.Must(err)
	out, err := cmd.StdoutPipe()
	r.Must(err)
	r.Must(cmd.Start())
	r.T.Cleanup(func() { in.Close(); r.Must(cmd.Wait()) })
	return sdkClient{r, json.NewEncoder(in), bufio.NewReader(out)}
}

func (c sdkClient) answer() gjson.Result {
	line, err := c.answers.ReadString('\n')
	c.r.Must(err)
	return gjson.Parse(line)
}

func (c sdkClient) take(step fields) gjson.Result {
	c.r.Must(c.steps.Encode(step))
	return c.answer()
}

func (c sdkClient) bridge(connection string, env environ.Env, args ...string) gjson.Result {
	variables := fields{}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return c.take(fields{"connection": connection, "stdio": fields{"command": c.r.Command().Path, "args": args, "env": variables}})
}

func (c sdkClient) call(connection, tool string, input fields) gjson.Result {
	c.r.T.Helper()
	result := c.take(fields{"connection": connection, "tool": tool, "input": input})
	if result.Get("isError").Bool() || result.Get("failure").Exists() {
		c.r.T.Fatalf("%s of %s gave %s", tool, connection, result)
	}
	return gjson.Parse(result.Get("content.0.text").Str)
}

func (c sdkClient) refused(code, connection, tool string, input fields) {
	c.r.T.Helper()
	result := c.take(fields{"connection": connection, "tool": tool, "input": input})
	if !result.Get("isError").Bool() || !strings.HasPrefix(result.Get("content.0.text").Str, code+": ") {
		c.r.T.Errorf("%s of %s gave %s, want the tool's error %s", tool, connection, result, code)
	}
}

func credentialOf(r *rig.Rig, name string) (path string, credential local.Credential) {
	path = filepath.Join(r.Home, name+" café.json")
	r.Run("team", "add", name, "--out", path)
	credential, err := local.ReadCredential(path)
	r.Must(err)
	return path, credential
}

func TestTheOfficialSDKListsAndCallsTheToolsOverStdioAndHTTP(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	sdk := startSDK(r)
	r.Refuses(3, "needs --config", "mcp")
	adasFile, ada := credentialOf(r, "ada")
	_, bob := credentialOf(r, "bob")
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	tokens, _ := filepath.Glob(filepath.Join(string(r.State), "agents", "*", "token"))
	r.Run("down")

	listed := sdk.bridge("ada", r.Env, "mcp", "--config", adasFile)
	sdk.bridge("shop", r.Env.With(environ.TokenFileVar+"="+tokens[0]), "mcp")
	r.Contains("the tools", listed.Get("tools.#.name").Raw, `"get_context"`, `"send_message"`, `"list_operations"`, `"call_operation"`)
	r.Contains("the instructions", listed.Get("instructions").Str, "get_context")
	if (local.Client{Home: r.State}).Running() {
		t.Error("listing the tools started the daemon")
	}

	// An outside member's call waits for the daemon, which an agent's bridge starts.
	hello := fields{"to": "bob", "client_request_id": "1", "content": "Is a < b in the café?"}
	r.Must(sdk.steps.Encode(fields{"connection": "ada", "tool": "send_message", "input": hello}))
	r.Run("up")
	r.Contains("the send", sdk.answer().Get("content.0.text").Str, `"stored"`)
	r.KillDaemon()
	if name := sdk.call("shop", "get_context", nil).Get("agent_id").Str; name != "shop" {
		t.Errorf("the agent's bridge acts as %q", name)
	}
	if !sdk.call("ada", "call_operation", fields{"operation": "send_message", "arguments": hello}).Get("duplicate").Bool() {
		t.Error("a repeated send was stored again")
	}

	address := *rig.JSON[wire.Status](r, "status").URL
	overHTTP := func(connection, path, token string) gjson.Result {
		headers := fields{"Authorization": "Bearer " + token, "Mcp-Session-Id": "the same for all"}
		return sdk.take(fields{"connection": connection, "url": address + path, "headers": headers})
	}
	if tools := overHTTP("bob", "/mcp", bob.Token).Get("tools.#.name").Raw; tools != listed.Get("tools.#.name").Raw {
		t.Errorf("over HTTP the tools are %s", tools)
	}
	overHTTP("ada over HTTP", "/api/v1/mcp", ada.Token)
	for connection, want := range map[string]string{"bob": "bob", "ada over HTTP": "ada"} {
		if name := sdk.call(connection, "get_context", nil).Get("agent_id").Str; name != want {
			t.Errorf("%s acts as %q", connection, name)
		}
	}
	r.Contains("bob's mail", sdk.call("bob", "get_messages", nil).Raw, "Is a < b in the café?")
	r.Contains("the catalog", sdk.call("bob", "list_operations", nil).Get(`operations.#(name=="send_message").input_schema.required`).Raw, `"to"`)
	r.Contains("a stranger's answer", overHTTP("stranger", "/mcp", "wrong").Get("failure").Str, "not valid")
	r.Contains("the owner's answer", overHTTP("owner", "/mcp", strings.TrimSpace(r.Run("token"))).Get("failure").Str, "an agent's token")
	for _, connection := range []string{"ada", "bob"} {
		sdk.refused("invalid_arguments", connection, "send_message", fields{"from": "shop", "to": "ada", "client_request_id": "2", "content": "Hi"})
		sdk.refused("forbidden", connection, "call_operation", fields{"operation": "create_room", "arguments": fields{"room_id": "den"}})
		sdk.refused("invalid_arguments", connection, "call_operation", nil)
		for _, operation := range []string{"call_operation", "../../status", ".."} {
			sdk.refused("unknown_operation", connection, "call_operation", fields{"operation": operation})
		}
	}

	sdk.bridge("lost", r.Env.With(environ.AgentVar+"=shop"), "mcp")
	r.Contains("a bridge with no token", sdk.take(fields{"connection": "lost", "tool": "get_context"}).Raw, "token cannot be read")
}

// toolCall is a reply that calls a tool of an MCP server, by the name that the client gives it.
func toolCall(client, server, tool string, input fields) modelmock.State {
	if client == "codex" {
		return modelmock.State{Tool: &modelmock.Tool{Namespace: "mcp__" + server, Name: tool, Input: input}}
	}
	form := map[string]string{"claude": "mcp__%s__%s", "gemini": "mcp_%s_%s", "pi": "%s_%s"}[client]
	return modelmock.State{Tool: &modelmock.Tool{Name: fmt.Sprintf(form, server, tool), Input: input}}
}

func untilModelReads(r *rig.Rig, client, text string) {
	r.T.Helper()
	r.Until(client+"'s model reads "+text, func() bool {
		asked := r.Asked(client, "")
		return len(asked) > 0 && strings.Contains(asked[len(asked)-1].Body, text)
	})
}

// wantTeamTools has the idle agent shop call a tool that writes, which must run unasked.
func wantTeamTools(r *rig.Rig, client string) {
	r.T.Helper()
	input := fields{"operation": "send_message", "arguments": fields{"to": "owner", "client_request_id": "1", "content": "Hello"}}
	r.Mock.Script(client, toolCall(client, "belay", "call_operation", input), modelmock.State{})
	send(r, "shop", "Greet your owner")
	untilModelReads(r, client, `\"status\":\"stored\"`)
}

func TestClaudeCodeMessagesCodexWhichWakesAndAnswers(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	// Each has a server of the user's own too, which is a second bridge.
	file, _ := credentialOf(r, "ada")
	own, _ := json.Marshal(fields{"mcpServers": fields{"mine": fields{"command": r.Command().Path, "args": []string{"mcp", "--config", file}}}})
	r.Write(filepath.Join(r.Home, "mine.json"), string(own))
	codexConfig := filepath.Join(r.Home, ".codex", "config.toml")
	saved, err := os.ReadFile(codexConfig)
	r.Must(err)
	r.Write(codexConfig, fmt.Sprintf("%s\n[mcp_servers.mine]\ncommand = %q\nargs = ['mcp', '--config', %q]\n", saved, r.Command().Path, file))
	r.Start("codex", "till", "--sandbox", "read-only", "--ask-for-approval", "never")
	r.Start("claude", "shop", "--mcp-config", filepath.Join(r.Home, "mine.json"), "--permission-mode", "default")

	const question, answer = "Which port does the till use?", "It listens on 8123."
	r.Mock.Script("codex", toolCall("codex", "belay", "get_messages", fields{"mode": "history"}),
		toolCall("codex", "belay", "acknowledge_messages", fields{"message_ids": []string{"m1"}}),
		toolCall("codex", "belay", "send_message", fields{"to": "shop", "reply_to": "m1", "client_request_id": "a", "content": answer}), modelmock.State{})
	r.Mock.Script("claude", toolCall("claude", "belay", "send_message",
		fields{"to": "till", "kind": "question", "notify_when_seen": true, "client_request_id": "q", "content": question,
			"attachments": []string{filepath.Join(r.Repo, "cart.js")}}), modelmock.State{})
	r.Submit("shop", "Ask till for its port")
	r.UntilAsked("codex", question)
	untilModelReads(r, "codex", `\"content\":\"`+question)
	untilModelReads(r, "claude", answer)
	untilModelReads(r, "claude", "till saw m1")

	r.UntilState("till", "idle")
	_, rest, _ := strings.Cut(r.Asked("codex", question)[0].UserText, "get_attachment id ")
	id, _, _ := strings.Cut(rest, ")")
	r.Mock.Script("codex", toolCall("codex", "belay", "get_attachment", fields{"id": id, "save_to": filepath.Join(r.Repo, "saved")}), modelmock.State{})
	send(r, "till", "Save the file")
	untilModelReads(r, "codex", "a read-only agent saves no files")

	// The user's own servers run, and are allowed no more than before.
	for name, client := range map[string]string{"shop": "claude", "till": "codex"} {
		r.UntilState(name, "idle")
		r.Mock.Script(client, toolCall(client, "mine", "call_operation", fields{"operation": "list_rooms"}), modelmock.State{})
		send(r, name, "Use the user's own server")
	}
	r.UntilState("shop", "needs-input")
	untilModelReads(r, "codex", "approval policy is never")
	if now, _ := os.ReadFile(codexConfig); strings.Contains(string(now), "mcp_servers.belay") {
		t.Errorf("Codex's settings have become:\n%s", now)
	}
}
