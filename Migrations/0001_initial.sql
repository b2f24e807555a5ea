CREATE TABLE tree (
  key  INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);

-- Each tree has one anchor: a row with an empty id and no parent, above its top nodes.
CREATE TABLE node (
  key      INTEGER PRIMARY KEY,
  parent   INTEGER REFERENCES node,
  position INTEGER NOT NULL,           -- orders siblings; sparse
  children INTEGER NOT NULL DEFAULT 0, -- cached, like the next five
  size     INTEGER NOT NULL DEFAULT 1, -- nodes in the subtree, itself included
  leaves   INTEGER NOT NULL DEFAULT 1, -- leaves in the subtree
  lazies   INTEGER NOT NULL DEFAULT 0, -- lazy nodes in the subtree
  height   INTEGER NOT NULL DEFAULT 0, -- levels below it
  tiers    INTEGER NOT NULL DEFAULT 0, -- tiers of blocks over its children
  lazy     INTEGER NOT NULL DEFAULT 0, -- 1 while some children are not loaded
  tree     INTEGER NOT NULL REFERENCES tree,
  id       TEXT NOT NULL,
  name     TEXT NOT NULL,
  data     TEXT,                       -- a JSON object
  page     TEXT                        -- the token for a lazy node's next page
);

CREATE UNIQUE INDEX node_by_id ON node (id, tree);

-- With size in the index, a row offset is found without reading the nodes that it skips.
CREATE INDEX node_by_parent ON node (parent, position, size);

CREATE INDEX node_partly_loaded ON node (tree) WHERE lazy AND children > 0;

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

-- A hub has many users, each with few of its trees.
CREATE INDEX profile_by_user ON profile (user);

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

-- Sums over runs of a long sibling list. Tier 1 sums nodes, and each higher tier sums the one
-- below. A block reaches from its position to that of the next block in its tier.
CREATE TABLE block (
  parent   INTEGER NOT NULL REFERENCES node,
  tier     INTEGER NOT NULL,
  position INTEGER NOT NULL,
  children INTEGER NOT NULL,
  size     INTEGER NOT NULL,
  height   INTEGER NOT NULL,
  PRIMARY KEY (parent, tier, position)
) WITHOUT ROWID;

-- How marks change the counts: a row for each marked node and each of its ancestors (tier 0),
-- and for the blocks that hold them. A row counts only while it holds a mark that is newer than
-- the one that it inherits.
CREATE TABLE tally (
  profile  INTEGER NOT NULL REFERENCES profile,
  flag     INTEGER NOT NULL,
  parent   INTEGER NOT NULL, -- 0 for a tree's anchor
  tier     INTEGER NOT NULL,
  position INTEGER NOT NULL,
  own      INTEGER NOT NULL, -- the value of the node's mark on itself, or 0
  below    INTEGER NOT NULL, -- the value of its mark on all below it, or 0
  inside   INTEGER NOT NULL, -- no mark further down has a greater value
  nested   INTEGER NOT NULL, -- the sum of its children's deltas
  delta    INTEGER NOT NULL, -- its count, less the count that it would have without its marks
  PRIMARY KEY (profile, flag, parent, tier, position)
) WITHOUT ROWID;

-- The tallies whose delta can depend on the subtree's size: those of a closed node, or with a mark
-- on all below. An edit further down recounts only their users.
CREATE INDEX tally_by_node ON tally (parent, position)
  WHERE below > 0 OR (flag = 0 AND own > 0 AND own % 2 = 0);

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

-- A hub's bearer tokens. Other stores have none.
CREATE TABLE token (
  hash    TEXT NOT NULL PRIMARY KEY, -- SHA-256, in hexadecimal
  user    TEXT NOT NULL,             -- by name, since a user may have no marks yet
  label   TEXT NOT NULL,
  created INTEGER NOT NULL           -- in ms since 1970
) WITHOUT ROWID;
