package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func notesAt(t *testing.T) (db *DB, path string, add func(bytes int) error) {
	path = filepath.Join(t.TempDir(), "db")
	db, err := open(t.Context(), path, migrations("CREATE TABLE notes (n)"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db, path, func(bytes int) error {
		return db.Write(t.Context(), func(tx *Tx) error {
			tx.Exec(t.Context(), `INSERT INTO notes VALUES (zeroblob(?))`, bytes)
			return nil
		})
	}
}

func TestOnlyALogThatDropsCommitsIsDamaged(t *testing.T) {
	db, path, add := notesAt(t)
	for i := range 15 {
		if err := add(1); err != nil {
			t.Fatal(err)
		} else if i == 9 { // The log begins again, and what is past its end stays in the file.
			db.writer.MustExec(`PRAGMA wal_checkpoint(RESTART)`)
		}
	}
	log, _ := os.ReadFile(path + walSuffix)
	const frame = walFrameHeader + 4096 // Each of the five commits since is one frame.
	flipped := func(at int) []byte {
		changed := slices.Clone(log)
		changed[at] ^= 1
		return changed
	}
	for name, c := range map[string]struct {
		log     []byte
		damaged bool
	}{
		"whole":                {log, false},
		"empty":                {nil, false},
		"cut in a frame":       {log[:walHeaderSize+2*frame+100], false},
		"a torn last commit":   {flipped(walHeaderSize + 4*frame + 100), false},
		"garbage past its end": {flipped(walHeaderSize + 6*frame + 100), false},
		"a bad header":         {flipped(17), true},
		"a bad page":           {flipped(walHeaderSize + 3*frame + 100), true},
		"a bad salt":           {flipped(walHeaderSize + 9), true},
	} {
		other := filepath.Join(t.TempDir(), "db")
		if err := os.WriteFile(other+walSuffix, c.log, 0o600); err != nil {
			t.Fatal(err)
		}
		if damage, err := LogDamage(other); err != nil || (damage != "") != c.damaged {
			t.Errorf("%s: got %q, %v", name, damage, err)
		}
	}
}

func TestNoRoomIsNoDamage(t *testing.T) {
	db, _, _ := notesAt(t)
	db.writer.MustExec(`PRAGMA max_page_count = 10`)
	ctx, suspicion := WithSuspicion(t.Context())
	err := db.Write(ctx, func(tx *Tx) error { tx.Exec(ctx, `INSERT INTO notes VALUES (zeroblob(100000))`); return nil })
	if damage, _ := db.Damage(ctx, Thorough); err == nil || IsDamage(err) || len(suspicion) > 0 || damage != "" {
		t.Errorf("the write gave %v, and the check %q", err, damage)
	}
}

func TestTheLogIsCutBackAfterALargeWrite(t *testing.T) {
	_, path, add := notesAt(t)
	for _, bytes := range []int{12 << 20, 1} {
		if err := add(bytes); err != nil {
			t.Fatal(err)
		}
	}
	if info, err := os.Stat(path + walSuffix); err != nil || info.Size() > 8<<20 {
		t.Errorf("the log is %v, %v", info, err)
	}
}
