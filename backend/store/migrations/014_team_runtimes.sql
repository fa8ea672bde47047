-- +goose Up

-- The conversations that have claimed an outside member's name.
CREATE TABLE runtimes (
    member       TEXT NOT NULL COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    conversation TEXT NOT NULL,
    state        TEXT NOT NULL,            -- current, refused or retired
    bridge       TEXT NOT NULL DEFAULT '', -- the process that holds its channel
    nonce        TEXT NOT NULL DEFAULT '',
    ready        INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member, conversation)
) STRICT;
CREATE UNIQUE INDEX one_current_runtime ON runtimes (member) WHERE state = 'current';

-- The latest that an outside member's hooks and status line have told. Its activity is in the event log.
CREATE TABLE outside_reports (
    member  TEXT PRIMARY KEY COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    model   TEXT NOT NULL,
    effort  TEXT NOT NULL,
    windows TEXT NOT NULL,
    read_at INTEGER -- of the windows
) STRICT;
