-- From here on, log_bytes counts the base too.
ALTER TABLE espalier.tree
  ADD COLUMN text_bytes   bigint NOT NULL DEFAULT 0, -- what a quota counts
  ADD COLUMN base_nodes   bigint NOT NULL DEFAULT 0, -- those that have arrived
  ADD COLUMN newest_stamp bigint NOT NULL DEFAULT 0;

ALTER TABLE espalier.chunk ADD COLUMN end_rank bigint NOT NULL DEFAULT 0;

-- The rows of a tree's log.
CREATE TABLE espalier.tree_entry (
  tree     bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
  sequence bigint NOT NULL,
  node     bytea NOT NULL, -- the node's key
  body     bytea NOT NULL, -- the packed entries
  PRIMARY KEY (tree, sequence)
);
CREATE INDEX tree_entry_by_node ON espalier.tree_entry (tree, node);

CREATE TABLE espalier.base_piece (
  tree       bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
  first_rank bigint NOT NULL,
  body       bytea NOT NULL, -- packed rows
  PRIMARY KEY (tree, first_rank)
);

-- Here the library converts each tree's log.

DROP TABLE espalier.tree_change;
-- A dropped column's values stay in the rows that have them.
UPDATE espalier.chunk SET text = NULL;
ALTER TABLE espalier.chunk DROP COLUMN text, DROP COLUMN hash;
ALTER TABLE espalier.tree DROP COLUMN base_bytes, DROP COLUMN arrived_bytes;
