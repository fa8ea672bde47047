package codex

import (
	"github.com/pelletier/go-toml/v2"

	"belay/backend/client"
	"belay/backend/files"
)

// UseMock implements client.Mockable.
func (Client) UseMock(login client.Login, url string) ([]string, error) {
	config, err := toml.Marshal(table{
		"model":                       "mock-model",
		"model_provider":              "mock",
		"check_for_update_on_startup": false,
		"analytics":                   table{"enabled": false},
		"feedback":                    table{"enabled": false},
		"features":                    table{"plugins": false, "apps": false},
		"model_providers": table{"mock": table{
			"name": "Mock", "base_url": url + "/v1", "wire_api": "responses", "env_key": "MOCK_API_KEY",
		}},
		"projects": table{login.Dir: table{"trust_level": "trusted"}},
	})
	if err != nil {
		return nil, err
	}
	return []string{"MOCK_API_KEY=dummy"}, files.Replace(configFile(login), config)
}
