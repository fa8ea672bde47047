-- +goose Up
-- Instants are Unix milliseconds. Text that is not known is ''.

CREATE TABLE events (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    at    INTEGER NOT NULL,
    type  TEXT NOT NULL,
    agent TEXT NOT NULL COLLATE NOCASE,
    actor TEXT NOT NULL,
    text  TEXT NOT NULL,
    data  TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_agent ON events (agent, id);

CREATE TABLE attention (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    key          TEXT NOT NULL UNIQUE,
    kind         TEXT NOT NULL,
    agent        TEXT NOT NULL COLLATE NOCASE,
    title        TEXT NOT NULL,
    detail       TEXT NOT NULL,
    since        INTEGER NOT NULL,
    acknowledged INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE usage_windows (
    login        TEXT NOT NULL,
    name         TEXT NOT NULL,
    used_percent REAL NOT NULL,
    resets_at    INTEGER,
    read_at      INTEGER NOT NULL,
    PRIMARY KEY (login, name)
) STRICT;

CREATE TABLE walls (
    login     TEXT NOT NULL,
    model     TEXT NOT NULL, -- '' closes the whole login
    reason    TEXT NOT NULL,
    since     INTEGER NOT NULL,
    resets_at INTEGER,          -- as the client stated it
    until     INTEGER NOT NULL, -- resets_at, or when to try again
    strikes   INTEGER NOT NULL, -- walls in a row with no stated reset
    lifted    INTEGER NOT NULL,
    PRIMARY KEY (login, model)
) STRICT;

CREATE TABLE agents (
    name        TEXT PRIMARY KEY COLLATE NOCASE,
    id          TEXT NOT NULL UNIQUE, -- names its state folder
    token_hash  TEXT NOT NULL UNIQUE,
    parent      TEXT NOT NULL COLLATE NOCASE, -- the agent that started it
    dir         TEXT NOT NULL,
    branch      TEXT NOT NULL,
    task        TEXT NOT NULL,
    login_order TEXT NOT NULL,
    activity    TEXT NOT NULL,
    detail      TEXT NOT NULL,
    phase       TEXT NOT NULL, -- shown in place of the activity while set
    phase_detail TEXT NOT NULL,
    state_since INTEGER NOT NULL,
    leg         INTEGER NOT NULL,
    holder_pid  INTEGER NOT NULL,
    journal_seq INTEGER NOT NULL,
    exit_code   INTEGER,
    first_event INTEGER NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;

CREATE TABLE legs (
    agent      TEXT NOT NULL COLLATE NOCASE REFERENCES agents ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    login      TEXT NOT NULL, -- '' for a program that is no client
    args       TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    progress   TEXT NOT NULL, -- all that has been learnt of it
    PRIMARY KEY (agent, number)
) STRICT;

CREATE TABLE handoffs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    agent      TEXT NOT NULL COLLATE NOCASE REFERENCES agents ON DELETE CASCADE,
    from_leg   INTEGER NOT NULL,
    from_login TEXT NOT NULL,
    to_login   TEXT NOT NULL,
    step       TEXT NOT NULL,
    request    TEXT NOT NULL,
    contents   TEXT NOT NULL,
    bundle     TEXT NOT NULL,
    error      TEXT NOT NULL,
    at         INTEGER NOT NULL,
    step_at    INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_open_handoff ON handoffs (agent) WHERE step NOT IN ('done', 'failed', 'cancelled');
CREATE UNIQUE INDEX one_handoff_per_leg ON handoffs (agent, from_leg) WHERE step != 'cancelled';
