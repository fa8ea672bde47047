-- +goose Up
CREATE TABLE schedules (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    sender     TEXT NOT NULL COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    request_id TEXT NOT NULL,
    request    TEXT NOT NULL, -- the arguments of schedule_message
    room       INTEGER REFERENCES rooms ON DELETE SET NULL,
    next_at    INTEGER, -- NULL once it is cancelled
    last_at    INTEGER,
    last_error TEXT NOT NULL DEFAULT '',
    UNIQUE (sender, request_id)
) STRICT;
CREATE INDEX due_schedules ON schedules (next_at) WHERE next_at IS NOT NULL;

CREATE TRIGGER room_deleted_with_schedules BEFORE DELETE ON rooms BEGIN UPDATE schedules SET next_at = NULL WHERE room = OLD.id; END;
CREATE TRIGGER room_archived_with_schedules AFTER UPDATE OF archived ON rooms WHEN NEW.archived
BEGIN UPDATE schedules SET next_at = NULL WHERE room = NEW.id; END;
