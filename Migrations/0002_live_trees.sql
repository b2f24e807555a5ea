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
