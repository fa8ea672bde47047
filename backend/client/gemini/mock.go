package gemini

import (
	"errors"

	"belay/backend/client"
)

// UseMock implements client.Mockable. The model is fixed, since automatic routing would ask the mock to choose one.
func (c Client) UseMock(login client.Login, url string) ([]string, error) {
	type object = map[string]any
	err := writeJSON(configPath(login, "settings.json"), object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":  object{"usageStatisticsEnabled": false},
		"model":    object{"name": "gemini-2.5-pro"},
	})
	return []string{"GEMINI_API_KEY=dummy-key-for-mock", "GOOGLE_GEMINI_BASE_URL=" + url}, errors.Join(err, c.Trust(login))
}
