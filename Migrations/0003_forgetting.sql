-- How long this store keeps the tree's history and its trash.
ALTER TABLE tree ADD COLUMN keep_days INTEGER NOT NULL DEFAULT 30;

-- A tree's history, which is not synced. A step is one transaction of edits, made here or elsewhere.
CREATE TABLE step (
  tree      INTEGER NOT NULL REFERENCES tree,
  number    INTEGER NOT NULL,
  time      INTEGER NOT NULL, -- by its author's clock, in ms since 1970
  learned   INTEGER NOT NULL, -- by this store's clock
  author    TEXT,
  sender    TEXT,             -- who brought it to a hub, if that was somebody else
  undoes    INTEGER,
  is_undone INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (tree, number)
) WITHOUT ROWID;
CREATE INDEX step_by_age ON step (tree, learned); -- a clock may have gone back between two steps

-- What a step did to one node. The trash is the removals that have not been restored.
CREATE TABLE event (
  tree     INTEGER NOT NULL REFERENCES tree,
  step     INTEGER NOT NULL,
  number   INTEGER NOT NULL,
  kind     INTEGER NOT NULL,
  in_trash INTEGER NOT NULL,
  count    INTEGER NOT NULL, -- the nodes that were added or removed
  node     TEXT NOT NULL,
  name     TEXT NOT NULL,
  previous TEXT,             -- the siblings that it stood between before
  next     TEXT,
  ordered  BLOB,             -- in a synced tree, the packed order key that it had before
  old      TEXT,
  new      TEXT,
  PRIMARY KEY (tree, step, number)
) WITHOUT ROWID;
CREATE INDEX event_in_trash ON event (tree, node) WHERE in_trash;

-- The nodes that an event removed from a plain tree, with the keys that they had.
CREATE TABLE trash_node (
  tree     INTEGER NOT NULL REFERENCES tree,
  step     INTEGER NOT NULL,
  event    INTEGER NOT NULL,
  key      INTEGER NOT NULL,
  parent   INTEGER NOT NULL,
  position INTEGER NOT NULL,
  lazy     INTEGER NOT NULL,
  id       TEXT NOT NULL,
  name     TEXT NOT NULL,
  data     TEXT,
  page     TEXT,
  PRIMARY KEY (tree, step, event, key)
) WITHOUT ROWID;

-- From here on, log_bytes counts the base too.
ALTER TABLE tree_log ADD COLUMN text_bytes INTEGER NOT NULL DEFAULT 0; -- what a quota counts
ALTER TABLE tree_log ADD COLUMN base_nodes INTEGER NOT NULL DEFAULT 0; -- those that have arrived
ALTER TABLE tree_log ADD COLUMN last_step INTEGER NOT NULL DEFAULT 0;  -- the time of this store's
ALTER TABLE tree_log ADD COLUMN last_tag INTEGER NOT NULL DEFAULT 0;   -- the newest peer tag

-- The rows of the trees' logs. Below, a node is a node's key in its log, and never its id.
CREATE TABLE tree_entry (
  key      INTEGER PRIMARY KEY, -- (log - 1) * 2^36 + its number in the log
  node     BLOB NOT NULL,
  peer_tag INTEGER NOT NULL,    -- that of the peer that is known to have it, or 0
  own      INTEGER NOT NULL,    -- a bit for each entry that this store wrote
  body     BLOB NOT NULL        -- the packed entries
);
CREATE INDEX tree_entry_by_node ON tree_entry (node);

-- A base as a hub keeps it, and as it arrives in a join.
CREATE TABLE base_piece (
  log        INTEGER NOT NULL REFERENCES tree_log,
  first_rank INTEGER NOT NULL,
  body       BLOB NOT NULL, -- packed rows
  UNIQUE (log, first_rank)
);

-- The rows of the base for the nodes that have changed or are not shown. For any other, the table node
-- holds that row.
CREATE TABLE base_node (
  log     INTEGER NOT NULL REFERENCES tree_log,
  rank    INTEGER NOT NULL,
  parent  INTEGER NOT NULL,
  id_hash BLOB NOT NULL,
  body    BLOB NOT NULL, -- the packed row, without the hash of an erased id
  PRIMARY KEY (log, rank)
) WITHOUT ROWID;
CREATE INDEX base_node_by_hash ON base_node (log, id_hash);
CREATE INDEX base_node_by_parent ON base_node (log, parent);

-- The text that this store has had for a node, and that the log no longer has.
CREATE TABLE tree_memory (
  log   INTEGER NOT NULL REFERENCES tree_log,
  node  BLOB NOT NULL,
  since INTEGER,       -- when it went, or NULL if the node was still shown a while after that
  body  BLOB NOT NULL, -- packed registers
  PRIMARY KEY (log, node)
) WITHOUT ROWID;
CREATE INDEX tree_memory_by_age ON tree_memory (log, since) WHERE since NOTNULL;

-- What the rules of a merge make of the few held nodes that are not plainly shown.
CREATE TABLE tree_status (
  log       INTEGER NOT NULL REFERENCES tree_log,
  node      BLOB NOT NULL,
  status    INTEGER NOT NULL, -- 1 doomed, 2 kept, 4 without text, 8 lifted, 16 orphan, 32 cycle, 64 depth
  dismissed INTEGER NOT NULL DEFAULT 0, -- those of its conflicts that were cleared
  parent    BLOB NOT NULL,    -- the one that its place names
  above     BLOB NOT NULL,    -- for one without text, its nearest shown ancestor
  PRIMARY KEY (log, node)
) WITHOUT ROWID;
CREATE INDEX tree_status_by_parent ON tree_status (log, parent);
CREATE INDEX tree_status_by_status ON tree_status (log, status);

-- The nodes to look at when a parent is no longer doomed, or a removal is undone. It may list too many. A removal's
-- nodes may be listed under their parents alone.
CREATE TABLE tree_link (
  log    INTEGER NOT NULL REFERENCES tree_log,
  source BLOB NOT NULL, -- the parent, or the key that the undo would have
  nodes  BLOB NOT NULL, -- one or more keys
  PRIMARY KEY (log, source, nodes)
) WITHOUT ROWID;

-- The nodes whose text is to be blanked or supplied before the log is next sent.
CREATE TABLE unsettled (
  log    INTEGER NOT NULL REFERENCES tree_log,
  node   BLOB NOT NULL,
  count  INTEGER NOT NULL, -- of ranks from that one on, or 1
  since  INTEGER NOT NULL,
  author INTEGER NOT NULL, -- these two are the step's that removed them here, or 0
  time   INTEGER NOT NULL
);
CREATE INDEX unsettled_by_age ON unsettled (log, since);

-- Stamps that a removal of tree format 1 lists, and whose registers have yet to arrive.
CREATE TABLE awaited_strike (
  log     INTEGER NOT NULL REFERENCES tree_log,
  stamp   INTEGER NOT NULL,
  removal INTEGER NOT NULL,
  PRIMARY KEY (log, stamp, removal)
) WITHOUT ROWID;

-- The node's name, who wrote the lost value and when, and the same for the one that won.
ALTER TABLE lost_value ADD COLUMN name TEXT;
ALTER TABLE lost_value ADD COLUMN author TEXT;
ALTER TABLE lost_value ADD COLUMN time INTEGER;
ALTER TABLE lost_value ADD COLUMN other_author TEXT;
ALTER TABLE lost_value ADD COLUMN other_time INTEGER;

ALTER TABLE tree_peer DROP COLUMN first_source;
ALTER TABLE tree_peer RENAME COLUMN source TO peer_tag;

-- Here the library converts each tree's log.

DROP TABLE tree_change;
DROP TABLE struck;
DROP TABLE tracked_node;
UPDATE base_chunk SET text = NULL;
ALTER TABLE base_chunk DROP COLUMN text;
ALTER TABLE base_chunk DROP COLUMN hash;
ALTER TABLE tree_log DROP COLUMN base_bytes;
ALTER TABLE tree_log DROP COLUMN arrived_bytes;
