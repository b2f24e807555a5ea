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
