-- +goose Up
CREATE TABLE logins (
    id     TEXT PRIMARY KEY,
    home   TEXT NOT NULL,
    shared INTEGER NOT NULL, -- Belay made the home, and keeps the default login's settings in it
    env    TEXT NOT NULL
) STRICT;

CREATE TABLE accounts (
    login   TEXT PRIMARY KEY,
    account TEXT NOT NULL,
    plan    TEXT NOT NULL
) STRICT;

CREATE TABLE usage_readings (
    login        TEXT NOT NULL,
    name         TEXT NOT NULL,
    model        TEXT NOT NULL, -- '' for a window of the whole login
    used_percent REAL NOT NULL,
    resets_at    INTEGER,
    read_at      INTEGER NOT NULL,
    PRIMARY KEY (login, name, model)
) STRICT;
INSERT INTO usage_readings SELECT login, name, '', used_percent, resets_at, read_at FROM usage_windows;
DROP TABLE usage_windows;

CREATE TABLE usage_samples (
    login        TEXT NOT NULL,
    name         TEXT NOT NULL,
    model        TEXT NOT NULL,
    used_percent REAL NOT NULL,
    resets_at    INTEGER,
    read_at      INTEGER NOT NULL,
    PRIMARY KEY (login, name, model, read_at)
) STRICT, WITHOUT ROWID;

ALTER TABLE agents ADD COLUMN outlook TEXT NOT NULL DEFAULT '{}';
ALTER TABLE handoffs ADD COLUMN to_model TEXT NOT NULL DEFAULT '';
ALTER TABLE attention ADD COLUMN login TEXT NOT NULL DEFAULT '';
ALTER TABLE attention ADD COLUMN until INTEGER;
