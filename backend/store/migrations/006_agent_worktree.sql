-- +goose Up

-- The worktree of Belay's that an agent works in, and the branch that it was cut from; '' for none.
ALTER TABLE agents ADD COLUMN worktree TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD COLUMN base TEXT NOT NULL DEFAULT '';
