package grok

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/files"
)

// UseMock implements client.Mockable. The key is a model's own, since a login with XAI_API_KEY is metered. Summaries
// and suggestions are off, since the mock would take their requests for turns.
func (Client) UseMock(login client.Login, url string) ([]string, error) {
	type table = map[string]any
	url += "/v1"
	config, err := toml.Marshal(table{
		"cli":       table{"auto_update": false},
		"endpoints": table{"xai_api_base_url": url, "cli_chat_proxy_base_url": url},
		"features": table{
			"telemetry": false, "remote_fetch": false, "managed_config": false,
			"turn_summary": false, "title_refresh": false, "session_recap": false,
		},
		"ui":     table{"prompt_suggestions": false},
		"models": table{"default": "mock-model", "max_retries": 1},
		"model": table{"mock-model": table{
			"model": "mock-model", "base_url": url, "api_backend": "responses", "api_key": "dummy-key-for-mock",
		}},
	})
	if err != nil {
		return nil, err
	}
	return []string{"GROK_CHANGELOG_OFFLINE=1"}, files.Replace(filepath.Join(homeDir(login), "config.toml"), config)
}
