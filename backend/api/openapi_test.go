package api_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"belay/backend/api"
)

var update = flag.Bool("update", false, "rewrite openapi.json")

func TestTheCommittedDocumentIsCurrent(t *testing.T) {
	document, err := api.OpenAPI()
	if err == nil && *update {
		err = os.WriteFile("openapi.json", document, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if committed, _ := os.ReadFile("openapi.json"); !bytes.Equal(committed, document) {
		t.Error("openapi.json is stale; run `go test ./backend/api -run Committed -update`")
	}
}
