-- A hub's bearer tokens. Other stores have none.
CREATE TABLE token (
  hash    TEXT NOT NULL PRIMARY KEY, -- SHA-256, in hexadecimal
  user    TEXT NOT NULL,             -- by name, since a user may have no marks yet
  label   TEXT NOT NULL,
  created INTEGER NOT NULL           -- in ms since 1970
) WITHOUT ROWID;

-- A hub has many users, each with few of its trees.
CREATE INDEX profile_by_user ON profile (user);
