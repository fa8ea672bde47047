package pi

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// provider is one that Pi has built in.
type provider struct {
	name string
	// vars lists the variables that sign it in.
	vars string
	// metered is for a provider that Pi can use only at a price per token. That goes for a Claude plan too.
	metered bool
}

func providers() []provider {
	return []provider{
		{"amazon-bedrock", "AWS_BEARER_TOKEN_BEDROCK", true},
		{"anthropic", "ANTHROPIC_API_KEY ANTHROPIC_OAUTH_TOKEN", true},
		{"azure-openai-responses", "AZURE_OPENAI_API_KEY", true},
		{"cerebras", "CEREBRAS_API_KEY", true},
		{"cloudflare-ai-gateway", "CLOUDFLARE_API_KEY", true},
		{"cloudflare-workers-ai", "CLOUDFLARE_API_KEY", true},
		{"deepseek", "DEEPSEEK_API_KEY", true},
		{"fireworks", "FIREWORKS_API_KEY", true},
		{"github-copilot", "COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN", false},
		{"google", "GEMINI_API_KEY", true},
		{"google-vertex", "GOOGLE_CLOUD_API_KEY", true},
		{"groq", "GROQ_API_KEY", true},
		{"huggingface", "HF_TOKEN", true},
		{"kimi-coding", "KIMI_API_KEY", false},
		{"minimax", "MINIMAX_API_KEY", false},
		{"minimax-cn", "MINIMAX_CN_API_KEY", false},
		{"mistral", "MISTRAL_API_KEY", true},
		{"moonshotai", "MOONSHOT_API_KEY", true},
		{"moonshotai-cn", "MOONSHOT_API_KEY", true},
		{"openai", "OPENAI_API_KEY", true},
		{"openai-codex", "", false},
		{"opencode", "OPENCODE_API_KEY", true},
		{"opencode-go", "OPENCODE_API_KEY", false},
		{"openrouter", "OPENROUTER_API_KEY", true},
		{"vercel-ai-gateway", "AI_GATEWAY_API_KEY", true},
		{"xai", "XAI_API_KEY", true},
		{"xiaomi", "XIAOMI_API_KEY", true},
		{"xiaomi-token-plan-ams", "XIAOMI_TOKEN_PLAN_AMS_API_KEY", false},
		{"xiaomi-token-plan-cn", "XIAOMI_TOKEN_PLAN_CN_API_KEY", false},
		{"xiaomi-token-plan-sgp", "XIAOMI_TOKEN_PLAN_SGP_API_KEY", false},
		{"zai", "ZAI_API_KEY", false},
	}
}

// CheckLogin implements client.Terminal. It judges the default provider, or else all that Pi could fall back on.
func (Client) CheckLogin(_ context.Context, login client.Login) (client.LoginStatus, error) {
	chosen := readSettings(login).get("defaultProvider").Str
	// Pi starts auth.json as "{}". Its size tells whether it holds anything, and it is never opened.
	info, err := os.Stat(filepath.Join(agentDir(login), "auth.json"))
	stored := err == nil && info.Size() > int64(len("{ }\r\n"))

	metered := map[string]bool{} // by usable provider
	for _, each := range providers() {
		vars := strings.Fields(each.vars)
		if each.name == "amazon-bedrock" {
			vars = append(vars, "AWS_PROFILE", "AWS_ACCESS_KEY_ID")
		}
		if stored && each.name == chosen || slices.ContainsFunc(vars, func(name string) bool { return login.Env.Get(name) != "" }) {
			metered[each.name] = each.metered
		}
	}
	readJSON(agentDir(login), "models.json").Get("providers").ForEach(func(name, custom gjson.Result) bool {
		if custom.Get("apiKey").Exists() {
			metered[name.Str] = billsPerToken(custom.Get("baseUrl").Str)
		}
		return true
	})
	if billed, usable := metered[chosen]; usable {
		return client.LoginStatus{SignedIn: true, Metered: billed}, nil
	}
	if !stored && len(metered) == 0 {
		return client.LoginStatus{Remedy: "run `pi` and type /login"}, nil
	}
	status := client.LoginStatus{SignedIn: true, Metered: !stored}
	for _, billed := range metered {
		status.Metered = status.Metered && billed
	}
	return status, nil
}

func billsPerToken(baseURL string) bool {
	address, err := url.Parse(baseURL)
	hosts := []string{"api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai"}
	return err == nil && slices.Contains(hosts, address.Hostname())
}
