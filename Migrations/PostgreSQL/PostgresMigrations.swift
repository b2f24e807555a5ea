// Scripts/embed-migrations writes this file from the SQL files beside it. Don't edit it.

/// The migrations of a hub on PostgreSQL. Its format version is the number of them that it has had.
package enum PostgresMigrations {
  /// The SQL files of this folder, in order.
  package static let scripts: [String] = [
    // 0001_hub.sql
    #"""
    -- Names and ids are bytea, since text refuses U+0000. They may be too long for an index, so a row is
    -- found by a uuid: the first half of the SHA-256 of its names, each followed by the byte 255.

    CREATE TABLE espalier.token (
      hash    text COLLATE "C" PRIMARY KEY, -- SHA-256, in hexadecimal
      account bytea NOT NULL,               -- by name, since a user may have no marks yet
      label   bytea NOT NULL,
      created bigint NOT NULL               -- in ms since 1970
    );

    -- Each writer counts its commits here. If the count is not as it left it, the database has gone back
    -- in time, and the writer begins a new run.
    CREATE TABLE espalier.writer (
      run     bigint PRIMARY KEY,
      commits bigint NOT NULL,
      seen    timestamptz NOT NULL DEFAULT now()
    );

    -- A user. Whoever writes the user's marks or own trees holds this row's lock.
    CREATE TABLE espalier.account (
      key           uuid PRIMARY KEY,
      name          bytea NOT NULL,
      salt          bigint NOT NULL DEFAULT random() * 2 ^ 62, -- tells its runs from a removed log's
      run           bigint NOT NULL DEFAULT 0,                 -- the one that wrote the last entry
      last_sequence bigint NOT NULL DEFAULT 0,
      profiles      bigint NOT NULL DEFAULT 0
    ) WITH (fillfactor = 70);

    -- How far each earlier run of a log came. The runs of several hubs interleave.
    CREATE TABLE espalier.run (
      log           uuid NOT NULL, -- the key of an account, or a tree's log
      id            bigint NOT NULL,
      last_sequence bigint NOT NULL,
      PRIMARY KEY (log, id)
    ) WITH (fillfactor = 70);

    -- A tree in which a user has had marks.
    CREATE TABLE espalier.profile (
      key      uuid PRIMARY KEY,
      account  uuid NOT NULL,
      number   bigint NOT NULL, -- in the order of their making
      tree     bytea NOT NULL,
      open     bigint NOT NULL, -- the value of the flag's mark on the whole tree, or 0
      selected bigint NOT NULL
    );

    CREATE INDEX profile_by_account ON espalier.profile (account);

    -- Each current mark is also its entry in the user's log.
    CREATE TABLE espalier.mark (
      profile  uuid NOT NULL,
      slot     uuid NOT NULL,   -- from the node and the reach
      account  uuid NOT NULL,
      sequence bigint NOT NULL,
      value    bigint NOT NULL, -- stamp * 2, plus 1 for on: the greatest value wins
      flag     smallint NOT NULL, -- 0 open, 1 selected
      reach    smallint NOT NULL, -- 0 the node itself, 1 all below it
      node     bytea NOT NULL,  -- empty for the whole tree
      PRIMARY KEY (profile, flag, slot)
    );

    CREATE INDEX mark_by_sequence ON espalier.mark (account, sequence);

    CREATE TABLE espalier.tree (
      key           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      log           uuid NOT NULL DEFAULT gen_random_uuid(),
      owner         uuid NOT NULL,
      address       uuid NOT NULL, -- from the owner's name and its own
      name          bytea NOT NULL,
      origin        text NOT NULL,
      is_whole      boolean NOT NULL DEFAULT false,
      base_bytes    bigint NOT NULL,
      arrived_bytes bigint NOT NULL DEFAULT 0,
      log_bytes     bigint NOT NULL DEFAULT 0,
      salt          bigint NOT NULL DEFAULT random() * 2 ^ 62, -- these three are as an account's
      run           bigint NOT NULL DEFAULT 0,
      last_sequence bigint NOT NULL DEFAULT 0
    ) WITH (fillfactor = 70);

    CREATE INDEX tree_by_owner ON espalier.tree (owner);
    CREATE UNIQUE INDEX tree_by_address ON espalier.tree (address) WHERE is_whole;

    CREATE TABLE espalier.chunk (
      tree   bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
      number bigint NOT NULL,
      hash   bytea NOT NULL,
      text   bytea, -- NULL until it has arrived
      PRIMARY KEY (tree, number)
    );

    CREATE TABLE espalier.member (
      tree    bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
      account uuid NOT NULL,
      name    bytea NOT NULL,
      role    bytea NOT NULL,
      PRIMARY KEY (tree, account)
    );

    -- A tree's registers and removals.
    CREATE TABLE espalier.tree_change (
      tree      bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
      slot      uuid NOT NULL,   -- from the node and the field, or a removal's stamps
      sequence  bigint NOT NULL,
      stamp     bigint NOT NULL,
      bytes     bigint NOT NULL, -- what it counts for in a quota or a batch
      node      bytea NOT NULL,
      field     bytea NOT NULL,
      value     bytea,
      order_key bytea NOT NULL,  -- integers of 8 bytes, big-endian, as are the next
      stamps    bytea NOT NULL,
      PRIMARY KEY (tree, slot)
    );

    CREATE INDEX tree_change_by_sequence ON espalier.tree_change (tree, sequence);

    """#,
    // 0002_forgetting.sql
    #"""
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

    -- A revision is a time in microseconds, which rises with each change of the tree. An instance tells the tree from
    -- others that have had its name.
    ALTER TABLE espalier.tree
      ADD COLUMN revision       bigint NOT NULL DEFAULT 0,
      ADD COLUMN roles_revision bigint NOT NULL DEFAULT 0,
      ADD COLUMN instance       text NOT NULL DEFAULT '';

    -- The revision at which the role was given.
    ALTER TABLE espalier.member ADD COLUMN revision bigint NOT NULL DEFAULT 0;

    CREATE INDEX member_by_account ON espalier.member (account);
    CREATE INDEX profile_by_tree ON espalier.profile USING hash (tree);

    -- A signed token is listed from its first use until it has expired.
    ALTER TABLE espalier.token
      ADD COLUMN expires   bigint,
      ADD COLUMN is_signed boolean NOT NULL DEFAULT false;

    CREATE INDEX token_by_account ON espalier.token USING hash (account);

    -- The signed tokens that are refused: one until the time at which it expires, or all that a user was issued
    -- before the time of their removal.
    CREATE TABLE espalier.revocation (
      hash    text COLLATE "C" PRIMARY KEY, -- of the token, or of the user's name
      is_user boolean NOT NULL,
      time    bigint NOT NULL
    );

    CREATE TABLE espalier.invitation (
      hash     text COLLATE "C" PRIMARY KEY, -- of its code
      tree     bigint NOT NULL REFERENCES espalier.tree ON DELETE CASCADE,
      role     bytea NOT NULL,
      revision bigint NOT NULL,
      expires  bigint NOT NULL,
      inviter  bytea NOT NULL,
      guest    bytea -- who has taken it
    );

    CREATE INDEX invitation_by_tree ON espalier.invitation (tree);

    -- The trees that have ended for a user.
    CREATE TABLE espalier.ending (
      account  text COLLATE "C" NOT NULL, -- a hash of the user's name
      id       text COLLATE "C" NOT NULL, -- a hash of the tree's name, and its instance
      revision bigint NOT NULL,
      cause    text NOT NULL,
      stamp    bigint NOT NULL,           -- that of the user's newest mark in it
      PRIMARY KEY (account, id)
    );

    -- Here the library converts each tree's log.

    DROP TABLE espalier.tree_change;
    -- A dropped column's values stay in the rows that have them.
    UPDATE espalier.chunk SET text = NULL;
    ALTER TABLE espalier.chunk DROP COLUMN text, DROP COLUMN hash;
    ALTER TABLE espalier.tree DROP COLUMN base_bytes, DROP COLUMN arrived_bytes;

    """#,
  ]
}
