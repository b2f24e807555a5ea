-- Stretches of a change log that one open store wrote, each up to the start of the next. Sequence
-- numbers come round again in a copy or after a restore, but the random ids don't.
CREATE TABLE run (
  user           INTEGER NOT NULL REFERENCES user,
  first_sequence INTEGER NOT NULL,
  id             INTEGER NOT NULL,
  PRIMARY KEY (user, first_sequence)
) WITHOUT ROWID;

-- How far the syncs that this store started have come.
CREATE TABLE peer (
  user   INTEGER NOT NULL REFERENCES user,
  name   TEXT NOT NULL,
  cursor TEXT NOT NULL,    -- how much of the peer's log this store has
  sent   INTEGER NOT NULL, -- how much of this store's log the peer had at that cursor
  PRIMARY KEY (user, name)
) WITHOUT ROWID;

-- The value of the tree-wide mark whose older marks have been deleted.
CREATE TABLE collected (
  profile INTEGER NOT NULL REFERENCES profile,
  flag    INTEGER NOT NULL,
  value   INTEGER NOT NULL,
  PRIMARY KEY (profile, flag)
) WITHOUT ROWID;
