package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/exchange"
)

// ProbeUsage implements client.UsageProber. Only a ChatGPT login has windows.
func (Client) ProbeUsage(ctx context.Context, login client.Login) ([]client.Window, error) {
	config, _, err := readConfig(login)
	if err != nil || !config.usesLogin() {
		return nil, err
	}
	result, err := askServer(ctx, login, "account/rateLimits/read", "null")
	if err != nil {
		if strings.Contains(err.Error(), "authentication required to read rate limits") {
			return nil, nil
		}
		return nil, fmt.Errorf("ask Codex for its usage: %w", err)
	}
	buckets := result.Get("rateLimitsByLimitId")
	windows := bucketWindows(result.Get("rateLimits"), "")
	if own := buckets.Get("codex"); own.Exists() {
		windows = bucketWindows(own, "")
	}
	buckets.ForEach(func(id, bucket gjson.Result) bool {
		if id.Str != "codex" {
			windows = append(windows, bucketWindows(bucket, modelWord(cmp.Or(bucket.Get("limitName").Str, id.Str)))...)
		}
		return true
	})
	return windows, nil
}

func bucketWindows(bucket gjson.Result, model string) []client.Window {
	return slotWindows(bucket, model, "usedPercent", "windowDurationMins", "resetsAt")
}

// modelWord makes the name of a limit, "GPT-5.3-Codex-Spark", what the model's ids contain.
func modelWord(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "-") }

// askServer makes one request of an app server of its own, which starts no conversation and fetches no plugin.
func askServer(ctx context.Context, login client.Login, method, params string) (gjson.Result, error) {
	args := strings.Fields(`app-server -c features.plugins=false -c features.apps=false`)
	answer, err := exchange.Ask(ctx, login, args, exchange.Question{
		Send:   `{"id":"start","method":"initialize","params":{"clientInfo":{"name":"belay","version":"1"}}}`,
		IDPath: "id", ID: "start",
	}, exchange.Question{
		Send:   `{"method":"initialized"}` + "\n" + `{"id":"ask","method":"` + method + `","params":` + params + `}`,
		IDPath: "id", ID: "ask",
	})
	if refusal := answer.Get("error"); err == nil && refusal.Exists() {
		err = errors.New(refusal.Get("message").Str)
	}
	return answer.Get("result"), err
}
