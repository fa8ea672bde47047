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
CREATE INDEX letters_to_come ON letters (deliver_at) WHERE deliver_at IS NOT NULL;

CREATE TRIGGER room_deleted_with_schedules BEFORE DELETE ON rooms BEGIN UPDATE schedules SET next_at = NULL WHERE room = OLD.id; END;
CREATE TRIGGER room_archived_with_schedules AFTER UPDATE OF archived ON rooms WHEN NEW.archived
BEGIN UPDATE schedules SET next_at = NULL WHERE room = NEW.id; END;

CREATE TABLE attachment_contents (
    sha256 TEXT PRIMARY KEY,
    data   BLOB NOT NULL
) STRICT;

CREATE TABLE attachments (
    id         TEXT PRIMARY KEY, -- follows from the uploader, the name and the content, so a retry has the same
    uploader   TEXT NOT NULL COLLATE NOCASE,
    name       TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    sha256     TEXT NOT NULL REFERENCES attachment_contents,
    kept_until INTEGER NOT NULL -- even if nothing uses it
) STRICT;
CREATE INDEX attachments_of_content ON attachments (sha256);
CREATE TRIGGER member_leaves_its_files AFTER DELETE ON members BEGIN UPDATE attachments SET uploader = '' WHERE uploader = OLD.name; END;

CREATE TABLE attachment_uses (
    letter     INTEGER NOT NULL REFERENCES letters ON DELETE CASCADE,
    attachment TEXT NOT NULL REFERENCES attachments,
    PRIMARY KEY (letter, attachment)
) STRICT;
CREATE INDEX uses_of_attachment ON attachment_uses (attachment);
