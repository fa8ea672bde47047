-- +goose Up
-- One row for each transcript. All of it can be read again from the stores, except rows that are gone.
CREATE TABLE conversations (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    client   TEXT NOT NULL,
    login    TEXT NOT NULL,
    home     TEXT NOT NULL,
    path     TEXT NOT NULL,
    whole    INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- nanoseconds
    stamp    INTEGER NOT NULL, -- a hash of all that the listing said
    epoch    INTEGER NOT NULL DEFAULT 0, -- rises when the file changes without growing
    pid      INTEGER NOT NULL,
    gone     INTEGER NOT NULL DEFAULT 0, -- only the archive has it

    key      TEXT NOT NULL, -- client:id
    parent   TEXT NOT NULL,
    title    TEXT NOT NULL,
    dir      TEXT NOT NULL,
    repo     TEXT NOT NULL,
    branch   TEXT NOT NULL,
    started  INTEGER,
    updated  INTEGER NOT NULL,
    hidden   INTEGER NOT NULL,
    haystack TEXT NOT NULL, -- in lower case, what a search finds outside the text

    known    TEXT NOT NULL, -- the summary that the listing gave
    skimmed  TEXT NOT NULL, -- the summary of the records before read_to
    read_epoch INTEGER NOT NULL DEFAULT 0,
    read_to  INTEGER NOT NULL DEFAULT 0,
    read_sum INTEGER NOT NULL DEFAULT 0,
    chunks   INTEGER NOT NULL DEFAULT 0,
    unread   INTEGER NOT NULL, -- how many changes the text index has yet to see

    kept_epoch INTEGER NOT NULL DEFAULT 0,
    kept_to    INTEGER NOT NULL DEFAULT 0, -- how much of the transcript the archive has
    kept_sum   INTEGER NOT NULL DEFAULT 0,
    kept_bytes INTEGER NOT NULL DEFAULT 0, -- the length of the compressed copy
    unkept     INTEGER NOT NULL,

    UNIQUE (client, home, path)
) STRICT;
CREATE INDEX conversations_by_key ON conversations (key);
CREATE INDEX conversations_by_time ON conversations (updated);
CREATE INDEX conversations_unread ON conversations (updated) WHERE unread > 0;

-- A chunk's rowid is its conversation's id << 24, plus its number.
CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
