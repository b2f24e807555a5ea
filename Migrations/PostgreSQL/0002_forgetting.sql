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
