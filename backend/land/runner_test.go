package land

import (
	"path/filepath"
	"testing"

	"belay/backend/files"
)

func TestDetectTest(t *testing.T) {
	for _, each := range []struct{ file, text, want string }{
		{"package.json", "\uFEFF{\r\n\"scripts\": {\"test\": \"jest\"}}", "npm test"},
		{"package.json", `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`, ""},
		{"package.json", `{}`, ""},
		{"go.mod", "", "go test ./..."},
		{"Cargo.toml", "", "cargo test"},
		{"pyproject.toml", "[tool.pytest.ini_options]", "pytest"},
		{"pyproject.toml", "[project]", ""},
		{"tests/test_cart.py", "", "pytest"},
	} {
		dir := filepath.Join(t.TempDir(), "a [shop]")
		if err := files.Replace(filepath.Join(dir, each.file), []byte(each.text)); err != nil {
			t.Fatal(err)
		} else if got := DetectTest(dir); got != each.want {
			t.Errorf("%s with %q: got %q, want %q", each.file, each.text, got, each.want)
		}
	}
}
