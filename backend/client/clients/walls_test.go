package clients_test

import (
	"encoding/json"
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
		c, known := both()[each.Client]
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
