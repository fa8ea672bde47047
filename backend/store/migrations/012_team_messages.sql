-- +goose Up

-- A letter is what the recipients of one team message share. Each delivery is a row of messages.
CREATE TABLE letters (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    sender         TEXT NOT NULL COLLATE NOCASE, -- an actor
    request_id     TEXT,
    fingerprint    TEXT NOT NULL,
    peer           TEXT NOT NULL COLLATE NOCASE, -- set for a direct message
    room           INTEGER NOT NULL,             -- 0 for none; the letter outlives the room
    room_name      TEXT NOT NULL,
    content        TEXT NOT NULL,
    fields         TEXT NOT NULL,
    attachments    TEXT NOT NULL,
    reply_to       INTEGER NOT NULL,
    late           INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    deliver_at     INTEGER
) STRICT;
CREATE UNIQUE INDEX letter_requests ON letters (sender, request_id);
CREATE INDEX letters_from ON letters (sender);
CREATE INDEX letters_to ON letters (peer);
CREATE INDEX letters_in_room ON letters (room) WHERE room != 0;
CREATE INDEX replies ON letters (reply_to) WHERE reply_to != 0;
CREATE INDEX letters_for_later ON letters (sender, deliver_at) WHERE deliver_at IS NOT NULL;

ALTER TABLE messages ADD COLUMN letter INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN notified_at INTEGER;
ALTER TABLE messages ADD COLUMN seen_at INTEGER;
ALTER TABLE messages ADD COLUMN seen_seq INTEGER NOT NULL DEFAULT 0; -- counts the recipient's acknowledgements
ALTER TABLE messages ADD COLUMN unseen INTEGER
    GENERATED ALWAYS AS (letter != 0 AND seen_at IS NULL AND status NOT IN ('withdrawn', 'dismissed'));
CREATE INDEX deliveries ON messages (letter) WHERE letter != 0;
CREATE INDEX letters_received ON messages (recipient, seen_seq, letter) WHERE letter != 0;
CREATE INDEX open_plain_messages ON messages (recipient) WHERE resolved_at IS NULL AND letter = 0;

-- The count is kept, so that a send need not make it.
CREATE TABLE inboxes (
    member      TEXT PRIMARY KEY COLLATE NOCASE,
    unseen      INTEGER NOT NULL DEFAULT 0,
    receipt_seq INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TRIGGER letter_arrives AFTER INSERT ON messages WHEN NEW.unseen BEGIN INSERT INTO inboxes (member, unseen) VALUES (NEW.recipient, 1) ON CONFLICT DO UPDATE SET unseen = unseen + 1; END;
CREATE TRIGGER letter_moves AFTER UPDATE OF status, seen_at ON messages WHEN NEW.unseen != OLD.unseen BEGIN UPDATE inboxes SET unseen = unseen + NEW.unseen - OLD.unseen WHERE member = NEW.recipient; END;
CREATE TRIGGER letter_goes AFTER DELETE ON messages WHEN OLD.unseen BEGIN UPDATE inboxes SET unseen = unseen - 1 WHERE member = OLD.recipient; END;

CREATE TABLE checkpoints (
    member              TEXT PRIMARY KEY COLLATE NOCASE REFERENCES members ON DELETE CASCADE,
    revision            INTEGER NOT NULL,
    content             TEXT NOT NULL,
    covered_receipt_seq INTEGER NOT NULL,
    saved_at            INTEGER NOT NULL
) STRICT;

-- A later member of the same name is somebody else.
-- +goose StatementBegin
CREATE TRIGGER member_leaves_its_mail AFTER DELETE ON members BEGIN
    UPDATE messages SET status = 'withdrawn', reason = '', detail = 'member_removed', stuck_since = NULL, resolved_at = unixepoch() * 1000
        WHERE recipient = OLD.name AND letter != 0 AND unseen;
    DELETE FROM messages WHERE recipient = OLD.name AND letter != 0 AND seen_at IS NOT NULL;
    DELETE FROM messages WHERE recipient = OLD.name AND resolved_at IS NULL AND letter = 0 AND manner ->> 'quiet';
    UPDATE letters SET request_id = NULL WHERE sender = 'agent:' || OLD.name;
END;
-- +goose StatementEnd
