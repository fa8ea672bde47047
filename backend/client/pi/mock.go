package pi

import (
	"encoding/json"
	"path/filepath"

	"belay/backend/client"
	"belay/backend/files"
)

// UseMock implements client.Mockable. Pi still retries three times, within about a second and not twenty.
func (Client) UseMock(login client.Login, url string) ([]string, error) {
	type object = map[string]any
	for name, value := range map[string]object{
		"models.json": {"providers": object{"mock": object{
			"baseUrl": url + "/v1", "api": "openai-responses", "apiKey": "dummy-key-for-mock", "models": []object{{"id": "mock-model"}},
		}}},
		"settings.json": {
			"defaultProvider": "mock", "defaultModel": "mock-model", "quietStartup": true,
			"retry": object{"baseDelayMs": 150, "provider": object{"maxRetries": 0}},
		},
	} {
		content, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		if err := files.Replace(filepath.Join(agentDir(login), name), content); err != nil {
			return nil, err
		}
	}
	return []string{"PI_OFFLINE=1"}, nil
}
