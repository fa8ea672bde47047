-- +goose Up

CREATE TABLE cards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    title      TEXT NOT NULL,
    repo       TEXT NOT NULL, -- the main checkout
    status     TEXT NOT NULL,
    lane       TEXT NOT NULL, -- backlog, done, or else its station
    step       TEXT NOT NULL, -- what is under way, stored before it acts; '' when nothing is
    spec       TEXT NOT NULL, -- JSON: what was asked for
    state      TEXT NOT NULL, -- JSON: how far it is
    created_at INTEGER NOT NULL,
    since      INTEGER NOT NULL
) STRICT;

CREATE INDEX cards_by_status ON cards (status);
CREATE INDEX cards_by_lane ON cards (lane);
CREATE INDEX cards_by_repo ON cards (repo);
CREATE INDEX cards_under_way ON cards (id) WHERE step != '';

-- Kept by triggers, so that counting reads no card.
CREATE TABLE card_counts (
    lane   TEXT NOT NULL,
    status TEXT NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (lane, status)
) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER card_added AFTER INSERT ON cards BEGIN
    INSERT INTO card_counts VALUES (new.lane, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER card_moved AFTER UPDATE OF lane, status ON cards BEGIN
    UPDATE card_counts SET count = count - 1 WHERE lane = old.lane AND status = old.status;
    INSERT INTO card_counts VALUES (new.lane, new.status, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER card_removed AFTER DELETE ON cards BEGIN
    UPDATE card_counts SET count = count - 1 WHERE lane = old.lane AND status = old.status;
END;
-- +goose StatementEnd

CREATE TABLE card_legs (
    card       INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    station    TEXT NOT NULL,
    login      TEXT NOT NULL,
    run        TEXT NOT NULL, -- JSON
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    PRIMARY KEY (card, number)
) STRICT;

-- What is too long for a list to read: the task, the bundle, the test's tail, artifacts and reviews.
CREATE TABLE card_papers (
    card   INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
    papers TEXT NOT NULL -- JSON
) STRICT;

-- The floor: when each card held its leases, and when it waited.
CREATE TABLE card_spans (
    id       INTEGER PRIMARY KEY,
    card     INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    leases   TEXT NOT NULL, -- JSON
    blocker  INTEGER NOT NULL,
    began_at INTEGER NOT NULL,
    ended_at INTEGER
) STRICT;

CREATE INDEX card_spans_by_card ON card_spans (card, ended_at);
CREATE INDEX events_by_card ON events (data ->> 'id') WHERE type GLOB 'card.*';
