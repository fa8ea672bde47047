package share

import (
	"path/filepath"
	"testing"

	"belay/fixtures/sized"
)

func TestAPEMFileHasALimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cert.pem")
	if _, err := readPEM("certificate", sized.File(t, path, "", largestPEM)); err != nil {
		t.Error(err)
	}
	_, err := readPEM("certificate", sized.File(t, path, "", largestPEM+1))
	sized.Refused(t, err, "at most 1 MiB")
}
