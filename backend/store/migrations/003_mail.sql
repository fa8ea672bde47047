-- +goose Up
CREATE TABLE messages (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    recipient   TEXT NOT NULL COLLATE NOCASE, -- an agent's name, so the row outlives any terminal
    sender      TEXT NOT NULL,
    body        TEXT NOT NULL,
    manner      TEXT NOT NULL,
    urgent      INTEGER NOT NULL,
    supersedes  TEXT NOT NULL, -- a newer message with this key replaces it while it is held
    status      TEXT NOT NULL,
    reason      TEXT NOT NULL,
    detail      TEXT NOT NULL,
    attempt     TEXT NOT NULL, -- the latest try at delivery, stored before it acts
    stuck_since INTEGER,       -- held since then for a reason that a person can remove
    escalated   INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    not_before  INTEGER NOT NULL,
    resolved_at INTEGER
) STRICT;
CREATE INDEX open_messages ON messages (recipient, id) WHERE resolved_at IS NULL;
CREATE INDEX resolved_messages ON messages (resolved_at) WHERE resolved_at IS NOT NULL;

CREATE TABLE resets (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    agent    TEXT NOT NULL COLLATE NOCASE REFERENCES agents ON DELETE CASCADE,
    leg      INTEGER NOT NULL,
    step     TEXT NOT NULL,
    plan     TEXT NOT NULL,
    contents TEXT NOT NULL,
    gate     TEXT NOT NULL,
    error    TEXT NOT NULL,
    at       INTEGER NOT NULL,
    step_at  INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_open_reset ON resets (agent) WHERE step NOT IN ('done', 'failed');

CREATE TABLE cron_tasks (
    repo       TEXT NOT NULL,
    name       TEXT NOT NULL COLLATE NOCASE,
    enabled    INTEGER,          -- NULL follows the task's file
    covered    INTEGER NOT NULL, -- every run due until then has been made or given up
    last_run   TEXT NOT NULL,
    PRIMARY KEY (repo, name)
) STRICT;
