-- What each journal entry means for the nodes, by ids, which outlive them.
ALTER TABLE journal ADD COLUMN change INTEGER; -- 0 added, 1 changed, 2 moved, 3 removed, 4 replaced
ALTER TABLE journal ADD COLUMN node TEXT;
ALTER TABLE journal ADD COLUMN children TEXT; -- added under node, each as its length, ':' and its id

-- The flags that this store neither sends nor takes: 1 for open, plus 2 for selected.
ALTER TABLE profile ADD COLUMN unsynced INTEGER NOT NULL DEFAULT 0;

-- The children that a reload has not met yet. Those that its later pages don't list are removed.
CREATE TABLE unlisted (
  tree   INTEGER NOT NULL REFERENCES tree,
  parent TEXT NOT NULL,
  child  TEXT NOT NULL,
  PRIMARY KEY (tree, parent, child)
) WITHOUT ROWID;

-- A synced tree's log. A hub has one for each tree that it keeps, and none of that tree's nodes.
CREATE TABLE tree_log (
  key           INTEGER PRIMARY KEY,
  owner         TEXT NOT NULL,              -- a hub's user, or empty for this store's own tree
  name          TEXT NOT NULL,
  origin        TEXT NOT NULL,
  is_whole      INTEGER NOT NULL DEFAULT 0, -- 0 while a join or an upload is under way
  base_bytes    INTEGER NOT NULL,
  arrived_bytes INTEGER NOT NULL DEFAULT 0,
  log_bytes     INTEGER NOT NULL DEFAULT 0,
  newest_stamp  INTEGER NOT NULL DEFAULT 0, -- these three are as a user's
  learned_at    INTEGER NOT NULL DEFAULT 0,
  last_sequence INTEGER NOT NULL DEFAULT 0
);

CREATE INDEX tree_log_by_name ON tree_log (owner, name);

-- On a hub, who has a role. Elsewhere, who syncs the tree, with the role that a hub last told of.
CREATE TABLE tree_member (
  log  INTEGER NOT NULL REFERENCES tree_log,
  user TEXT NOT NULL,
  role TEXT,
  PRIMARY KEY (log, user)
) WITHOUT ROWID;

-- Registers and removals, numbered in the order in which this store learned of them.
CREATE TABLE tree_change (
  log         INTEGER NOT NULL REFERENCES tree_log,
  node        TEXT NOT NULL,
  field       TEXT NOT NULL,    -- place, name, lazy, keep, data.KEY or removal.HASH
  sequence    INTEGER NOT NULL,
  stamp       INTEGER NOT NULL,
  source      INTEGER NOT NULL, -- that of the peer that is known to have it, or 0
  has_own_tag INTEGER NOT NULL, -- 1 if this store made the tag of its order key
  order_key   TEXT NOT NULL,    -- integers, separated by commas, as are the next
  stamps      TEXT NOT NULL,
  value       TEXT,
  PRIMARY KEY (log, node, field)
) WITHOUT ROWID;

CREATE INDEX tree_change_by_sequence ON tree_change (log, sequence);
CREATE INDEX tree_change_by_stamp ON tree_change (log, stamp);
CREATE INDEX tree_change_by_parent ON tree_change (log, value) WHERE field = 'place';

-- The stamps that any removal lists.
CREATE TABLE struck (
  log   INTEGER NOT NULL REFERENCES tree_log,
  stamp INTEGER NOT NULL,
  PRIMARY KEY (log, stamp)
) WITHOUT ROWID;

-- As the tables run and peer, for a tree's log.
CREATE TABLE tree_run (
  log            INTEGER NOT NULL REFERENCES tree_log,
  first_sequence INTEGER NOT NULL,
  id             INTEGER NOT NULL,
  PRIMARY KEY (log, first_sequence)
) WITHOUT ROWID;

CREATE TABLE tree_peer (
  log          INTEGER NOT NULL REFERENCES tree_log,
  user         TEXT NOT NULL,
  name         TEXT NOT NULL,
  cursor       TEXT NOT NULL,
  sent         INTEGER NOT NULL,
  first_source INTEGER NOT NULL, -- random
  source       INTEGER NOT NULL, -- that, plus 1 for each time the exchange has started over
  PRIMARY KEY (log, user, name)
) WITHOUT ROWID;

-- A base's chunks. A store that has the nodes makes their text again when it is asked for it.
CREATE TABLE base_chunk (
  log      INTEGER NOT NULL REFERENCES tree_log,
  number   INTEGER NOT NULL,
  hash     TEXT NOT NULL,
  end_rank INTEGER, -- how many nodes it and the earlier ones hold
  text     TEXT,
  UNIQUE (log, number)
);

-- Stretches of node keys that follow a base's tree order. A rank is a place in that order, from 1.
CREATE TABLE base_span (
  log       INTEGER NOT NULL REFERENCES tree_log,
  first_key INTEGER NOT NULL,
  rank      INTEGER NOT NULL,
  count     INTEGER NOT NULL,
  PRIMARY KEY (log, first_key)
) WITHOUT ROWID;

CREATE INDEX base_span_by_rank ON base_span (log, rank);

-- The nodes of a synced tree that have changed or are hidden, with their row of the base if they have
-- one. For any other node, the table node holds that row.
CREATE TABLE tracked_node (
  log       INTEGER NOT NULL REFERENCES tree_log,
  id        TEXT NOT NULL,
  standing  INTEGER NOT NULL DEFAULT 0, -- if shown: 1 doomed, 2 kept, 4 orphan, 8 cycle, 16 depth
  dismissed INTEGER NOT NULL DEFAULT 0, -- those of its conflicts that were cleared
  rank      INTEGER,
  parent    TEXT,
  lazy      INTEGER,
  name      TEXT,
  data      TEXT,
  PRIMARY KEY (log, id)
) WITHOUT ROWID;

CREATE INDEX tracked_by_rank ON tracked_node (log, rank) WHERE rank NOTNULL;
CREATE INDEX tracked_by_parent ON tracked_node (log, parent) WHERE parent NOTNULL;
CREATE INDEX tracked_by_standing ON tracked_node (log, standing) WHERE standing > 1;

-- Values that a merge replaced by another whose author had not seen them, oldest first.
CREATE TABLE lost_value (
  log   INTEGER NOT NULL REFERENCES tree_log,
  node  TEXT NOT NULL,
  field TEXT NOT NULL,
  value TEXT
);
