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
