-- +goose Up

-- What an agent has changed, and where that meets the work of others. It is kept here so that a list runs no git.
ALTER TABLE agents ADD COLUMN footprint TEXT NOT NULL DEFAULT '{}';
