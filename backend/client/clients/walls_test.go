package clients_test

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"belay/backend/client"
)

func TestReportedWalls(t *testing.T) {
	var cases []struct {
		ID, Client, Text, TZ string
		Now                  time.Time
		Wall                 bool
		ResetsAt             time.Time `json:"resets_at"`
	}
	if err := json.Unmarshal(readFixture(t, "walls.json"), &cases); err != nil {
		t.Fatal(err)
	}
	for _, each := range cases {
		c, known := implementers[client.ErrorClassifier]()[each.Client]
		if !known {
			continue
		}
		zone, err := time.LoadLocation(each.TZ)
		if err != nil {
			t.Fatal(err)
		}
		got := c.ClassifyError(each.Text, each.Now.In(zone))
		if (got.Class == client.ClassWall) != each.Wall || !got.ResetsAt.Equal(each.ResetsAt) {
			t.Errorf("%s: got %s until %v, want wall=%v until %v", each.ID, got.Class, got.ResetsAt, each.Wall, each.ResetsAt)
		}
	}
}

func TestErrorClasses(t *testing.T) {
	now := time.Date(2026, 6, 12, 12, 0, 0, 0, time.UTC)
	for name, classes := range map[string]map[client.Class][]string{
		"claude": claudeErrors, "codex": codexErrors, "agy": agyErrors, "grok": grokErrors,
	} {
		for class, texts := range classes {
			for _, text := range texts {
				got := implementers[client.ErrorClassifier]()[name].ClassifyError(text, now)
				// Each of these walls that names a time names 3 in the afternoon.
				var resets time.Time
				if class == client.ClassWall && regexp.MustCompile(`3pm|3:00.PM|3 hours|3h0m0s`).MatchString(text) {
					resets = now.Add(3 * time.Hour)
				}
				if got.Class != class || !got.ResetsAt.Equal(resets) {
					t.Errorf("%s %q: got %s until %v, want %s", name, text, got.Class, got.ResetsAt, class)
				}
			}
		}
	}
}

func TestAWallOfOneModelNamesIt(t *testing.T) {
	for _, each := range []struct{ client, text, model string }{
		{"claude", "You've hit your Opus limit · resets 3pm", "opus"},
		{"claude", "Sonnet weekly limit reached ∙ resets Oct 31, 9am", "sonnet"},
		{"claude", "You've reached your Fable 5 limit. Run /usage-credits to continue", "fable"},
		{"claude", "You've hit your weekly limit · resets 3pm · try Sonnet", ""},
		{"codex", "You’ve hit your usage limit for GPT-5.3-Codex-Spark. Switch to another model now, or try again later.", "gpt-5.3-codex-spark"},
		{"codex", "You’ve hit your usage limit. Try again later.", ""},
	} {
		if got := both()[each.client].ClassifyError(each.text, time.Now()); got.Class != client.ClassWall || got.Model != each.model {
			t.Errorf("%q: got %+v, want a wall of %q", each.text, got, each.model)
		}
	}
}

var claudeErrors = map[client.Class][]string{
	client.ClassWall: {
		"\ufeff  ⎿ \u00a0\x1b[38;5;211mYou’ve hit your\r\n     weekly limit\x1b[39m · resets 3pm (UTC)\r\n",
		"⏺ You've hit your session limit · resets 3pm\n  /upgrade to increase your usage limit.",
		"❯ go on\n  ⎿  You've hit your limit · resets 3pm",
		"● Bash(ls)\n  ⎿  cart.js\n  ⎿  You've hit your limit · resets 3pm",
		"You've used 99% of your session limit\nYou've hit your session limit · resets 3pm",
		"│ Claude usage limit reached. Your limit will reset │\n│ at 3pm (UTC). │",
		"⚠ Usage limit reached · continuing automatically at 3pm · esc to cancel",
		"Session limit reached ∙ resets 3pm",
		"Limit reached · resets 3pm (UTC) · /upgrade to Max or turn on /extra-usage",
		"Spending cap reached resets 3pm",
		"You've hit your monthly spend limit · your 5-hour limit resets 3pm",
		"You're out of usage credits. Switch to another model",
		"Your org is out of usage · contact your admin",
		"Your seat type doesn't include usage credits",
		"Fable 5 requires usage credits.",
		"Credit balance is too low",
		"Error during compaction: Error: You've hit your limit · resets 3pm",
		`{"type":"result","is_error":true,"result":"You've hit your limit \u00b7 resets 3pm"}`,
		`API Error: 400 {"error":{"message":"You have reached your specified API usage limits."}}`,
	},
	client.ClassWarning: {
		"You've used 93% of your 5-hour limit · resets 3pm",
		"Approaching Opus usage limit · resets at 3pm",
		"Over 90% of your weekly limit used · resets 3pm",
		"You're close to your usage credit limit",
		"Claude Opus 4 limit reached, now using Sonnet 4",
		"You're now using extra usage · Your session limit resets 3pm",
		"You've hit your fast limit · resets in 5m",
	},
	client.ClassTransient: {
		"API Error: Server is temporarily limiting requests (not your usage limit) · Too many requests.",
		"✻ 5-hour limit reached · retrying in 2s (9:22pm) · attempt 3/10",
		"API Error: Rate limit reached",
		"API Error: Request rejected (429) · slow down",
		`API Error: 429 {"type":"error","error":{"type":"rate_limit_error","message":"This request would exceed your account's rate limit."}}`,
		"You've hit your rate limit. Try again in a moment.",
		"⏺ API Error: 500 Internal server error",
		"Opus is experiencing high load, please use /model to switch to Sonnet",
		"API Error: Unable to connect to API (ECONNRESET)",
		"Request timed out",
	},
	client.ClassAuth: {
		"Not logged in · Please run /login",
		"⏺ Login expired · Please run /login",
		"Login reached its time limit · Please run /login",
		"Invalid API key · Fix external API key",
		"API Error: 400 This organization has been disabled.",
	},
	client.ClassContext: {
		"Prompt is too long",
		"Context limit reached · /compact or /clear to continue",
		"API Error: 400 input length and `max_tokens` exceed context limit: 198000 + 21333 > 200000",
	},
	client.ClassOther: {
		"",
		"● The log says:\n  You've hit your limit · resets 3pm",
		"● You've hit your limit is the text to look for.",
		"● Bash(cat old.log)\n  ⎿  You've hit your limit · resets 3pm",
		"> You've hit your limit · resets 3pm, what does that mean?",
		`The test expects "You've hit your limit · resets 3pm".`,
		`+    "message": "You've hit your limit · resets 3pm",`,
		"Usage limit reset — Claude is continuing your task",
		"API Error: Claude's response exceeded the 32000 output token maximum.",
	},
}

var codexErrors = map[client.Class][]string{
	client.ClassWall: {
		"\x1b[31m■ You’ve hit your usage limit. Visit https://chatgpt.com/\nsettings/usage to purchase more credits or try again at 3:00\u202fPM.\x1b[0m",
		"🖐  You've hit your usage limit. Try again in 3 hours.",
		"[2026-06-12T12:00:00] ERROR: You've hit your usage limit. To get more access now, send a request to your admin or try again later.",
		"■ Error running remote compact task: You've hit your usage limit. Try again at 3:00 PM.",
		"• Reconnecting... 1/5\n■ You've hit your usage limit.",
		`{"type":"turn.failed","error":{"message":"You've hit your usage limit. Try again at 3:00 PM."}}`,
		`unexpected status 429 Too Many Requests: {"error":{"type":"usage_limit_reached"}}`,
		"Your workspace is out of credits. Add credits to continue.",
		"You hit your spend cap set in your workspace. Increase your spend cap to continue.",
		"Quota exceeded. Check your plan and billing details.",
	},
	client.ClassWarning: {
		"⚠ Heads up, you have less than 10% of your weekly limit left. Run /status for a breakdown.",
		"⚠ 5h limit: only <1% left · /status",
		"Approaching rate limits\nSwitch to gpt-6-luna for lower credit usage?",
	},
	client.ClassTransient: {
		"■ stream disconnected before completion: Rate limit reached for organization org-x on tokens per min (TPM): Limit 250000. Please try again in 34.337s.",
		"• Reconnecting... 1/5 (5s • esc to interrupt)\n  └ Stream disconnected before completion",
		"■ Selected model is at capacity. Please try a different model.",
		"We’re currently experiencing high demand, which may cause temporary errors.",
		"unexpected status 502 Bad Gateway",
	},
	client.ClassAuth: {
		"■ Your access token could not be refreshed. Please log out and sign in again.",
		"exceeded retry limit, last status: 401 Unauthorized",
		"Missing environment variable: `MOCK_API_KEY`.",
	},
	client.ClassContext: {
		"■ Codex ran out of room in the model's context window. Start a new thread or clear earlier history before retrying.",
		"stream disconnected before completion: Your input exceeds the context window of this model.",
	},
	client.ClassOther: {
		"• You've hit your usage limit. Try again at 3:00 PM.",
		"• Ran cat old.log\n  └ ■ You've hit your usage limit.",
		"› You've hit your usage limit",
		`grep "You've hit your usage limit" log`,
		"agent thread limit reached",
		"■ Conversation interrupted - use /feedback if something went wrong",
	},
}

var agyErrors = map[client.Class][]string{
	client.ClassWall: {
		"RESOURCE_EXHAUSTED (code 429): Individual quota reached. Please upgrade your subscription to increase your limits. Resets in 3h0m0s.",
		`AGY_ERROR: {"short_error":"RESOURCE_EXHAUSTED (code 429): Individual quota reached. Resets in 3h0m0s.","retryable":true}`,
		"error: Individual quota reached. Resets in 3h0m0s.",
		"⚠ You’re out of quota",
		"The quota for this model is used up; it resets in 3 hours.",
		"Quota exhausted",
	},
	client.ClassTransient: {
		"RESOURCE_EXHAUSTED (code 429): Resource has been exhausted (e.g. check quota).",
		"RESOURCE_EXHAUSTED (code 429): Quota exceeded for requests per minute",
		"UNAVAILABLE (code 503): No capacity available for model",
	},
	client.ClassAuth:  {"You are not logged into Antigravity."},
	client.ClassOther: {"> Individual quota reached. What does that mean?", `The test expects "Individual quota reached".`},
}

var grokErrors = map[client.Class][]string{
	client.ClassWall: {
		"API error (status 402 Payment Required): Grok Build usage balance exhausted",
		"API error (status 429 Too Many Requests): subscription:free-usage-exhausted: You've used all of your free queries",
		"You’ve reached your free Grok Build usage limit for now. Get SuperGrok for much higher limits, or try again later",
		"  ┃  Rate limited (429): You've hit the rate limit for your plan. Try again in 3 hours.",
		"You hit your weekly limit.",
		"You’ve hit your spending cap.",
	},
	client.ClassTransient: {
		"API error (status 429 Too Many Requests): Too many requests, slow down.",
		"You’ve hit your team’s API rate limit. Ask a team admin to purchase more credits for higher limits, or try again later.",
		"Rate limited (429)",
		"Model is temporarily overloaded. Try again in a moment.",
	},
	client.ClassAuth:  {"To sign in, open this URL in your browser", "You are not authenticated."},
	client.ClassOther: {"❯ You hit your weekly limit.", `The test expects "usage balance exhausted".`},
}
