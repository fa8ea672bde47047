package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"

	"belay/backend/clock"
)

// Time is stored as Unix milliseconds, and as NULL when zero.
type Time struct{ time.Time }

// At wraps an instant.
func At(t time.Time) Time { return Time{t} }

// Now is the present instant.
func Now() Time { return Time{clock.Now()} }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}.Value()
}

// Scan implements sql.Scanner.
func (t *Time) Scan(value any) error {
	var millis sql.NullInt64
	err := millis.Scan(value)
	*t = Time{}
	if millis.Valid {
		t.Time = time.UnixMilli(millis.Int64).UTC()
	}
	return err
}

// OrNil is the instant for JSON, where unknown is null.
func (t Time) OrNil() *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC())
}

// JSON stores a value as JSON text.
type JSON[T any] struct{ V T }

// Value implements driver.Valuer.
func (j JSON[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.V)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j *JSON[T]) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), &j.V)
}
