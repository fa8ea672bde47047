-- +goose Up

-- The last event that the mirror has dealt with. There is a row only while it is on.
CREATE TABLE mirror_place (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    event INTEGER NOT NULL
) STRICT;

-- What each outside board was last told of a card.
CREATE TABLE mirrored_cards (
    board   TEXT NOT NULL,
    card    INTEGER NOT NULL,
    status  TEXT NOT NULL,
    station TEXT NOT NULL,
    PRIMARY KEY (board, card)
) STRICT, WITHOUT ROWID;
