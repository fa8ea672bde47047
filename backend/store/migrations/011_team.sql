-- +goose Up

-- Every agent is a member from its start. An outside member is one that Belay did not start.
CREATE TABLE members (
    name               TEXT PRIMARY KEY COLLATE NOCASE,
    outside            INTEGER NOT NULL DEFAULT 0,
    token_hash         TEXT UNIQUE, -- an outside member's
    role               TEXT NOT NULL DEFAULT '',
    coordinator        INTEGER NOT NULL DEFAULT 0,
    can_broadcast      INTEGER NOT NULL DEFAULT 0,
    allowed_recipients TEXT NOT NULL DEFAULT 'null', -- a JSON list; null allows everyone
    enabled            INTEGER NOT NULL DEFAULT 1,
    paused             INTEGER NOT NULL DEFAULT 0,
    created_at         INTEGER NOT NULL
) STRICT;

CREATE TABLE rooms (
    id         INTEGER PRIMARY KEY AUTOINCREMENT, -- a name that is used again is another room
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    repo       TEXT UNIQUE, -- set for a repository's own room
    archived   INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE room_members (
    room   INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    member TEXT NOT NULL COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (room, member)
) STRICT;
CREATE INDEX rooms_of_member ON room_members (member);

INSERT INTO members (name, created_at) SELECT name, created_at FROM agents;
CREATE TRIGGER agent_joins AFTER INSERT ON agents BEGIN INSERT INTO members (name, created_at) VALUES (NEW.name, NEW.created_at); END;
CREATE TRIGGER agent_leaves AFTER DELETE ON agents BEGIN DELETE FROM members WHERE name = OLD.name; END;
