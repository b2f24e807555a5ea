// Scripts/embed-migrations writes this file from the SQL files beside it. Don't edit it.

/// The schema's migrations. A store's format version is the number of them that it has had.
package enum Migrations {
  /// The SQL files of this folder, in order.
  package static let scripts: [String] = [
    // 0001_initial.sql
    #"""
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

    """#,
    // 0002_live_trees.sql
    #"""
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

    """#,
    // 0003_forgetting.sql
    #"""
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

    -- The title of a plain tree. A synced tree has its title in its log.
    ALTER TABLE tree ADD COLUMN title TEXT;

    -- How the source of its last import was read: a JSON object of the options, each with a list of its values.
    ALTER TABLE tree ADD COLUMN reading TEXT;

    -- 1 for a plain tree that is what was kept of one that has ended on its hub.
    ALTER TABLE tree ADD COLUMN is_kept INTEGER NOT NULL DEFAULT 0;

    -- A revision is a time in microseconds, which rises with each change among one owner's logs. An instance tells a
    -- hub's tree from others that have had its name.
    ALTER TABLE tree_log ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tree_log ADD COLUMN roles_revision INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tree_log ADD COLUMN instance TEXT NOT NULL DEFAULT '';
    CREATE INDEX tree_log_by_revision ON tree_log (owner, revision, is_whole, text_bytes, log_bytes);

    -- On a hub, the revision at which the role was given.
    ALTER TABLE tree_member ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX tree_member_by_user ON tree_member (user);

    -- How many steps this store has taken, and how many it had when a peer last had them all.
    ALTER TABLE tree_log ADD COLUMN steps INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tree_peer ADD COLUMN sent_steps INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tree_peer ADD COLUMN synced_at INTEGER;

    -- Format 2 has no steps, so its own changes count as one for each millisecond.
    UPDATE tree_log SET steps = (
      SELECT count(DISTINCT stamp >> 19) FROM tree_change WHERE log = tree_log.key AND source = 0)
    WHERE owner = '';
    UPDATE tree_peer SET sent_steps = (
      SELECT count(DISTINCT stamp >> 19) FROM tree_change
      WHERE log = tree_peer.log AND source = 0 AND sequence <= sent);

    -- The hubs that a user's synced tree is on, each with the tree's instance there.
    CREATE TABLE tree_home (
      log      INTEGER NOT NULL REFERENCES tree_log,
      user     TEXT NOT NULL,
      peer     TEXT NOT NULL,
      instance TEXT NOT NULL,
      PRIMARY KEY (log, user, peer)
    ) WITHOUT ROWID;

    INSERT INTO tree_home (log, user, peer, instance)
    SELECT log, user, name, '' FROM tree_peer WHERE user <> '' AND name LIKE 'http%://%';

    -- How a user's last sync with a peer went. The watcher is the process that keeps the two in sync, or 0, and does
    -- that for one tree or for all.
    CREATE TABLE last_sync (
      user         TEXT NOT NULL,
      peer         TEXT NOT NULL,
      tried_at     INTEGER NOT NULL,
      synced_at    INTEGER,
      watcher      INTEGER NOT NULL,
      watched_tree TEXT,
      offline      INTEGER NOT NULL,
      problem      TEXT,
      PRIMARY KEY (user, peer)
    ) WITHOUT ROWID;

    -- The trees that a peer has refused. One without a reason has had its marks kept from that peer.
    CREATE TABLE held_back (
      user   TEXT NOT NULL,
      peer   TEXT NOT NULL,
      tree   TEXT NOT NULL,
      reason TEXT NOT NULL,
      detail TEXT,
      PRIMARY KEY (user, peer, reason, tree)
    ) WITHOUT ROWID;

    -- A copy of what a hub lists for a user, so that a sync asks only for what has changed.
    CREATE TABLE listed_tree (
      user           TEXT NOT NULL,
      peer           TEXT NOT NULL,
      tree           TEXT NOT NULL,
      revision       INTEGER NOT NULL,
      instance       TEXT,
      cursor         TEXT,
      role           TEXT,
      roles_revision INTEGER,
      title          TEXT,
      ended          TEXT,
      PRIMARY KEY (user, peer, tree)
    ) WITHOUT ROWID;

    -- The roles that an owner has set from this store. A hub that has gone back in time is told them again, unless its
    -- revision of the roles is the confirmed one.
    CREATE TABLE role_limit (
      user      TEXT NOT NULL,
      tree      TEXT NOT NULL,
      instance  TEXT NOT NULL,
      member    TEXT NOT NULL,
      role      TEXT,
      revision  INTEGER NOT NULL,
      confirmed INTEGER NOT NULL,
      PRIMARY KEY (user, tree, instance, member)
    ) WITHOUT ROWID;

    -- The peers that have names. The salt goes into the name of the file that holds a hub's token.
    CREATE TABLE remote (
      name    TEXT NOT NULL PRIMARY KEY,
      address TEXT NOT NULL,
      user    TEXT,
      salt    TEXT NOT NULL
    ) WITHOUT ROWID;

    -- 1 for the user whom commands act as, unless they name another.
    ALTER TABLE user ADD COLUMN is_default INTEGER NOT NULL DEFAULT 0;

    -- A signed token is listed from its first use until it has expired.
    ALTER TABLE token ADD COLUMN expires INTEGER;
    ALTER TABLE token ADD COLUMN is_signed INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX token_by_user ON token (user);

    -- The signed tokens that a hub refuses: one until the time at which it expires, or all that a user was issued
    -- before the time of their removal. Both go by a hash.
    CREATE TABLE revocation (
      hash    TEXT NOT NULL PRIMARY KEY,
      is_user INTEGER NOT NULL,
      time    INTEGER NOT NULL
    ) WITHOUT ROWID;

    -- A hub's invitations, by the hashes of their codes.
    CREATE TABLE invitation (
      log      INTEGER NOT NULL REFERENCES tree_log,
      hash     TEXT NOT NULL UNIQUE,
      role     TEXT NOT NULL,
      revision INTEGER NOT NULL,
      expires  INTEGER NOT NULL,
      inviter  TEXT NOT NULL,
      guest    TEXT,
      PRIMARY KEY (log, hash)
    ) WITHOUT ROWID;

    -- The trees that have ended for a hub's user. The account and the id hold only hashes of the names.
    CREATE TABLE ending (
      account  TEXT NOT NULL,
      id       TEXT NOT NULL,
      revision INTEGER NOT NULL,
      cause    TEXT NOT NULL,
      stamp    INTEGER NOT NULL,
      PRIMARY KEY (account, id)
    ) WITHOUT ROWID;

    -- A user's views of a tree, which stay in this store. The edition is random, and new with each definition.
    CREATE TABLE tree_view (
      key          INTEGER PRIMARY KEY,
      tree         INTEGER NOT NULL REFERENCES tree,
      profile      INTEGER NOT NULL REFERENCES profile,
      name         TEXT NOT NULL,
      edition      INTEGER NOT NULL,
      sort         TEXT, -- name, data.KEY or sum.KEY
      descending   INTEGER NOT NULL,
      decimal_mark TEXT,
      UNIQUE (tree, profile, name)
    );

    CREATE TABLE view_rule (
      view         INTEGER NOT NULL REFERENCES tree_view,
      number       INTEGER NOT NULL,
      role         TEXT NOT NULL, -- where, hide or sum
      data_key     TEXT NOT NULL,
      relation     TEXT,          -- this and the rest belong to a test
      value        TEXT,
      decimal_mark TEXT,
      PRIMARY KEY (view, number)
    ) WITHOUT ROWID;

    -- The nodes of each view, with their places and counts in it. It is a cache. A key is the view's key
    -- * 2^40, plus the node's. A view's anchor has the parent 0, and the view's key as its position.
    CREATE TABLE view_node (
      parent   INTEGER NOT NULL,
      position INTEGER NOT NULL,
      key      INTEGER NOT NULL UNIQUE,
      children INTEGER NOT NULL,
      size     INTEGER NOT NULL,
      leaves   INTEGER NOT NULL,
      lazies   INTEGER NOT NULL,
      height   INTEGER NOT NULL,
      tiers    INTEGER NOT NULL,
      lazy     INTEGER NOT NULL,
      sums     BLOB NOT NULL, -- packed: each key's sum, and then each key's sum of the children alone
      PRIMARY KEY (parent, position, key)
    ) WITHOUT ROWID;

    -- The nodes that have aliases, so that a search for one reads no others. The key may start with a capital.
    CREATE INDEX node_with_aliases ON node (tree, data) WHERE instr(data, 'liases":');

    -- The ids that the source of a tree's last import lists as deleted.
    CREATE TABLE deleted_id (
      tree INTEGER NOT NULL REFERENCES tree,
      id   TEXT NOT NULL,
      PRIMARY KEY (tree, id)
    ) WITHOUT ROWID;

    -- These two serve views too, so they lose their references.
    CREATE TABLE former_block AS SELECT * FROM block;
    DROP TABLE block;
    CREATE TABLE block (
      parent   INTEGER NOT NULL, -- a key of node or of view_node
      tier     INTEGER NOT NULL,
      position INTEGER NOT NULL,
      children INTEGER NOT NULL,
      size     INTEGER NOT NULL,
      height   INTEGER NOT NULL,
      PRIMARY KEY (parent, tier, position)
    ) WITHOUT ROWID;
    INSERT INTO block (parent, tier, position, children, size, height)
    SELECT parent, tier, position, children, size, height FROM former_block;
    DROP TABLE former_block;

    CREATE TABLE former_journal AS SELECT * FROM journal;
    DROP TABLE journal;
    CREATE TABLE journal (
      tree     INTEGER NOT NULL, -- a tree's key, or the negative of a view's
      revision INTEGER NOT NULL,
      kind     INTEGER NOT NULL,
      subject  INTEGER,
      change   INTEGER,
      node     TEXT,
      children TEXT,
      PRIMARY KEY (tree, revision)
    ) WITHOUT ROWID;
    INSERT INTO journal (tree, revision, kind, subject, change, node, children)
    SELECT tree, revision, kind, subject, change, node, children FROM former_journal;
    DROP TABLE former_journal;

    -- Here the library converts each tree's log.

    DROP TABLE tree_change;
    DROP TABLE struck;
    DROP TABLE tracked_node;
    UPDATE base_chunk SET text = NULL;
    ALTER TABLE base_chunk DROP COLUMN text;
    ALTER TABLE base_chunk DROP COLUMN hash;
    ALTER TABLE tree_log DROP COLUMN base_bytes;
    ALTER TABLE tree_log DROP COLUMN arrived_bytes;

    """#,
  ]
}
