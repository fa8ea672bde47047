-- +goose Up

-- Each repository's queue, and its record. A row outlives its agent.
CREATE TABLE landings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    owner       TEXT NOT NULL COLLATE NOCASE, -- agent:NAME or card:ID
    asked_by    TEXT NOT NULL,
    repo        TEXT NOT NULL, -- the main checkout
    git_dir     TEXT NOT NULL, -- what all of its checkouts share, and so the queue's name
    checkout    TEXT NOT NULL,
    step        TEXT NOT NULL,
    work        TEXT NOT NULL, -- JSON
    asked_at    INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;

CREATE UNIQUE INDEX landings_under_way ON landings (checkout) WHERE finished_at IS NULL;
