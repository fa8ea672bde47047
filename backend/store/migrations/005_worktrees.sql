-- +goose Up

-- The worktrees that Belay made. It removes no other.
CREATE TABLE worktrees (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    path        TEXT NOT NULL UNIQUE,
    repo        TEXT NOT NULL, -- the main checkout
    source      TEXT NOT NULL, -- the checkout that it was cut from
    branch      TEXT NOT NULL,
    base        TEXT NOT NULL, -- the branch that it was cut from; '' from a detached HEAD
    base_commit TEXT NOT NULL,
    owner       TEXT NOT NULL COLLATE NOCASE, -- agent:NAME or card:ID; '' once that has gone
    created_at  INTEGER NOT NULL
) STRICT;
