package claude

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/exchange"
	"belay/backend/foreign"
)

// ProbeUsage implements client.UsageProber. Safe mode starts no hook, plugin or MCP server.
func (Client) ProbeUsage(ctx context.Context, login client.Login) ([]client.Window, error) {
	args := strings.Fields(`--safe-mode --no-session-persistence --setting-sources user --print --verbose
		--input-format stream-json --output-format stream-json`)
	answer, err := exchange.Ask(ctx, login, args, exchange.Question{
		Send:   `{"type":"control_request","request_id":"usage","request":{"subtype":"get_usage","skip_behaviors":true}}`,
		IDPath: "response.request_id", ID: "usage",
	})
	usage := answer.Get("response.response")
	switch {
	case err != nil:
	case answer.Get("response.subtype").Str != "success":
		err = errors.New(answer.Get("response.error").String())
	case usage.Get("rate_limits_available").Bool() && !usage.Get("rate_limits").IsObject():
		err = errors.New("its service gave no reading")
	}
	if err != nil {
		return nil, fmt.Errorf("ask Claude Code for its usage: %w", err)
	}
	return probedWindows(usage.Get("rate_limits")), nil
}

func probedWindows(limits gjson.Result) (windows []client.Window) {
	add := func(name, model string, limit gjson.Result) {
		used := limit.Get("utilization")
		known := slices.ContainsFunc(windows, func(w client.Window) bool { return w.Name == name && w.Model == model })
		if used.Type == gjson.Number && !known {
			windows = append(windows, client.Window{
				Name: name, Model: model, UsedPercent: foreign.Amount(used.Num), ResetsAt: foreign.Time(limit.Get("resets_at")).UTC(),
			})
		}
	}
	add("5h", "", limits.Get("five_hour"))
	add("7d", "", limits.Get("seven_day"))
	for _, limit := range limits.Get("model_scoped").Array() {
		if model := family(limit.Get("display_name").Str); model != "" {
			add("7d", model, limit)
		}
	}
	add("7d", "opus", limits.Get("seven_day_opus"))
	add("7d", "sonnet", limits.Get("seven_day_sonnet"))
	return windows
}

// family is the word that a model's ids contain: "fable" for "Claude Fable 5".
func family(name string) string {
	for word := range strings.FieldsSeq(strings.ToLower(name)) {
		if word != "claude" {
			return word
		}
	}
	return ""
}
