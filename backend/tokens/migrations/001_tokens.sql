-- +goose Up
-- A source is a transcript. Nothing here is deleted with it.
CREATE TABLE sources (
  id INTEGER PRIMARY KEY,
  home TEXT NOT NULL,
  path TEXT NOT NULL,
  login TEXT NOT NULL,
  conversation TEXT NOT NULL,
  parent TEXT NOT NULL,
  repo TEXT NOT NULL,
  size INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  offset INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  tally TEXT NOT NULL
) STRICT;

-- A slot adds up one source's calls of one model, within a quarter of an hour and one leg. Reports read only these.
CREATE TABLE slots (
  id INTEGER PRIMARY KEY,
  source INTEGER NOT NULL,
  model TEXT NOT NULL,
  at INTEGER NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cacheread INTEGER NOT NULL,
  cachewrite INTEGER NOT NULL,
  cachewritehour INTEGER NOT NULL
) STRICT;

-- The id is a hash of the call's key. A replay has slot 0, and counts nowhere.
CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  slot INTEGER NOT NULL,
  source INTEGER NOT NULL,
  at INTEGER NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cacheread INTEGER NOT NULL,
  cachewrite INTEGER NOT NULL,
  cachewritehour INTEGER NOT NULL
) STRICT;

-- The calls that a fork may repeat, or be repeating. One that turns out to be a replay is deleted.
CREATE TABLE steps (
  thread TEXT NOT NULL,
  figures INTEGER NOT NULL,
  call INTEGER NOT NULL,
  place INTEGER NOT NULL,
  PRIMARY KEY (thread, figures, call)
) STRICT, WITHOUT ROWID;
CREATE INDEX leading_steps ON steps (thread, place) WHERE place > 0;

CREATE TABLE forks (
  thread TEXT NOT NULL,
  ancestor TEXT NOT NULL,
  PRIMARY KEY (thread, ancestor)
) STRICT, WITHOUT ROWID;
