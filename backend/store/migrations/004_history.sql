-- +goose Up

-- Where the default logins have been seen to keep their conversations: a shell may name any folder.
CREATE TABLE client_homes (
    login TEXT NOT NULL,
    dir   TEXT NOT NULL,
    PRIMARY KEY (login, dir)
) STRICT;

-- It outlives the agent, since history and token counts do.
CREATE TABLE leg_conversations (
    id           INTEGER PRIMARY KEY,
    agent        TEXT NOT NULL COLLATE NOCASE,
    leg          INTEGER NOT NULL,
    login        TEXT NOT NULL,
    conversation TEXT NOT NULL, -- the client's own id
    since        INTEGER NOT NULL
) STRICT;
CREATE INDEX leg_conversations_by_agent ON leg_conversations (agent, id);

INSERT INTO leg_conversations (agent, leg, login, conversation, since)
SELECT agent, number, login, progress ->> 'conversation', started_at FROM legs
WHERE progress ->> 'conversation' IS NOT NULL ORDER BY started_at;
