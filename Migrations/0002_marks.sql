CREATE TABLE user (
  key           INTEGER PRIMARY KEY,
  name          TEXT NOT NULL UNIQUE,
  newest_stamp  INTEGER NOT NULL DEFAULT 0,
  learned_at    INTEGER NOT NULL DEFAULT 0, -- local time of newest_stamp, in ms since 1970
  last_sequence INTEGER NOT NULL DEFAULT 0  -- the end of this user's change log
);

-- One user's state in one tree.
CREATE TABLE profile (
  key       INTEGER PRIMARY KEY,
  tree      INTEGER NOT NULL REFERENCES tree,
  user      INTEGER NOT NULL REFERENCES user,
  expansion TEXT NOT NULL DEFAULT 'remember',
  selection TEXT NOT NULL DEFAULT 'cascade',
  max_level INTEGER,
  bookmark  TEXT, -- the id of the node that the user was last at
  UNIQUE (tree, user)
);

-- Marks name nodes by id, so that they outlive them.
CREATE TABLE mark (
  profile  INTEGER NOT NULL REFERENCES profile,
  flag     INTEGER NOT NULL, -- 0 open, 1 selected
  node     TEXT NOT NULL,    -- empty for the whole tree
  reach    INTEGER NOT NULL, -- 0 the node itself, 1 all below it
  value    INTEGER NOT NULL, -- stamp * 2, plus 1 for on: the greatest value wins
  sequence INTEGER,          -- its change log entry; NULL for a default
  PRIMARY KEY (profile, flag, node, reach)
) WITHOUT ROWID;

-- One entry for each current mark, in the order in which this store learned of it.
CREATE TABLE change_log (
  user     INTEGER NOT NULL REFERENCES user,
  sequence INTEGER NOT NULL,
  profile  INTEGER NOT NULL REFERENCES profile,
  flag     INTEGER NOT NULL,
  node     TEXT NOT NULL,
  reach    INTEGER NOT NULL,
  PRIMARY KEY (user, sequence)
) WITHOUT ROWID;

-- Recent changes other than marks, from which open outlines work out their row changes.
CREATE TABLE journal (
  tree     INTEGER NOT NULL REFERENCES tree,
  revision INTEGER NOT NULL,
  kind     INTEGER NOT NULL,
  subject  INTEGER,
  PRIMARY KEY (tree, revision)
) WITHOUT ROWID;
