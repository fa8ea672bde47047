-- +goose Up
CREATE TABLE owner_requests (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    member         TEXT NOT NULL COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    question       INTEGER NOT NULL, -- the message that asked it; 0 for the record of set_owner_requests
    count          INTEGER NOT NULL,
    text           TEXT NOT NULL,
    options        TEXT NOT NULL,
    recommendation TEXT NOT NULL,
    set_at         INTEGER NOT NULL,
    UNIQUE (member, question)
) STRICT;

-- The end of the last turn of each member that the coordinators were told of.
CREATE TABLE told_turns (
    member   TEXT PRIMARY KEY COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    ended_at INTEGER NOT NULL
) STRICT;

CREATE INDEX activity_events ON events (agent, at) WHERE type IN ('agent.state', 'agent.ended', 'agent.lost', 'team.activity');
