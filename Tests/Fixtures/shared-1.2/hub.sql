SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA espalier;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE espalier.account (
    key uuid NOT NULL,
    name bytea NOT NULL,
    salt bigint DEFAULT (random() * ((2)::double precision ^ (62)::double precision)) NOT NULL,
    run bigint DEFAULT 0 NOT NULL,
    last_sequence bigint DEFAULT 0 NOT NULL,
    profiles bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE espalier.base_piece (
    tree bigint NOT NULL,
    first_rank bigint NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE espalier.chunk (
    tree bigint NOT NULL,
    number bigint NOT NULL,
    end_rank bigint DEFAULT 0 NOT NULL
);
CREATE TABLE espalier.ending (
    account text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    cause text NOT NULL,
    stamp bigint NOT NULL
);
CREATE TABLE espalier.invitation (
    hash text NOT NULL COLLATE pg_catalog."C",
    tree bigint NOT NULL,
    role bytea NOT NULL,
    revision bigint NOT NULL,
    expires bigint NOT NULL,
    inviter bytea NOT NULL,
    guest bytea
);
CREATE TABLE espalier.mark (
    profile uuid NOT NULL,
    slot uuid NOT NULL,
    account uuid NOT NULL,
    sequence bigint NOT NULL,
    value bigint NOT NULL,
    flag smallint NOT NULL,
    reach smallint NOT NULL,
    node bytea NOT NULL
);
CREATE TABLE espalier.member (
    tree bigint NOT NULL,
    account uuid NOT NULL,
    name bytea NOT NULL,
    role bytea NOT NULL,
    revision bigint DEFAULT 0 NOT NULL
);
CREATE TABLE espalier.migration (
    number bigint NOT NULL
);
CREATE TABLE espalier.profile (
    key uuid NOT NULL,
    account uuid NOT NULL,
    number bigint NOT NULL,
    tree bytea NOT NULL,
    open bigint NOT NULL,
    selected bigint NOT NULL
);
CREATE TABLE espalier.revocation (
    hash text NOT NULL COLLATE pg_catalog."C",
    is_user boolean NOT NULL,
    "time" bigint NOT NULL
);
CREATE TABLE espalier.run (
    log uuid NOT NULL,
    id bigint NOT NULL,
    last_sequence bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE espalier.token (
    hash text NOT NULL COLLATE pg_catalog."C",
    account bytea NOT NULL,
    label bytea NOT NULL,
    created bigint NOT NULL,
    expires bigint,
    is_signed boolean DEFAULT false NOT NULL
);
CREATE TABLE espalier.tree (
    key bigint NOT NULL,
    log uuid DEFAULT gen_random_uuid() NOT NULL,
    owner uuid NOT NULL,
    address uuid NOT NULL,
    name bytea NOT NULL,
    origin text NOT NULL,
    is_whole boolean DEFAULT false NOT NULL,
    log_bytes bigint DEFAULT 0 NOT NULL,
    salt bigint DEFAULT (random() * ((2)::double precision ^ (62)::double precision)) NOT NULL,
    run bigint DEFAULT 0 NOT NULL,
    last_sequence bigint DEFAULT 0 NOT NULL,
    text_bytes bigint DEFAULT 0 NOT NULL,
    base_nodes bigint DEFAULT 0 NOT NULL,
    newest_stamp bigint DEFAULT 0 NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    roles_revision bigint DEFAULT 0 NOT NULL,
    instance text DEFAULT ''::text NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE espalier.tree_entry (
    tree bigint NOT NULL,
    sequence bigint NOT NULL,
    node bytea NOT NULL,
    body bytea NOT NULL
);
ALTER TABLE espalier.tree ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME espalier.tree_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE espalier.writer (
    run bigint NOT NULL,
    commits bigint NOT NULL,
    seen timestamp with time zone DEFAULT now() NOT NULL
);
COPY espalier.account (key, name, salt, run, last_sequence, profiles) FROM stdin;
5417dcfb-5090-427c-ccb4-b7cf435d630f	\\x616e61	581378751390125056	8667823739263572078	1	1
\.
COPY espalier.base_piece (tree, first_rank, body) FROM stdin;
1	1	\\x0000047368656404536865640000010472616b650452616b65000e020c46fa4e9cc9e68ec18a021f480007edb4656242910006010c2dcdbdb4a2563fb63d39af62000004000362656400000001046265616e044265616e177b226e6f7465223a22612076616c756520676f6e65227d000009676f6e652d706f6e6409506f6e6420676f6e65000000046c6f6674044c6f66740000010a676f6e652d7472756e6b0a5472756e6b20676f6e6500
\.
COPY espalier.chunk (tree, number, end_rank) FROM stdin;
1	0	9
\.
COPY espalier.ending (account, id, revision, cause, stamp) FROM stdin;
\.
COPY espalier.invitation (hash, tree, role, revision, expires, inviter, guest) FROM stdin;
\.
COPY espalier.mark (profile, slot, account, sequence, value, flag, reach, node) FROM stdin;
ba6afb8a-b494-9961-212e-c267d717212a	6773d875-2f03-ec5d-22ce-1251cffbb9e9	5417dcfb-5090-427c-ccb4-b7cf435d630f	1	1886273985045811669	0	0	\\x73686564
\.
COPY espalier.member (tree, account, name, role, revision) FROM stdin;
1	1a8c0981-f422-32e3-b7c1-3519adc6cd9b	\\x626f62	\\x777269746572	1798891052459651
1	e08318e9-5a51-94be-c184-748bc8b37f9c	\\x6379	\\x726561646572	1798891052510813
\.
COPY espalier.migration (number) FROM stdin;
1
2
\.
COPY espalier.profile (key, account, number, tree, open, selected) FROM stdin;
ba6afb8a-b494-9961-212e-c267d717212a	5417dcfb-5090-427c-ccb4-b7cf435d630f	1	\\x6d61696e	0	0
\.
COPY espalier.revocation (hash, is_user, "time") FROM stdin;
\.
COPY espalier.run (log, id, last_sequence) FROM stdin;
\.
COPY espalier.token (hash, account, label, created, expires, is_signed) FROM stdin;
3322853e0ec981a568744232c67304fac20228a98f67ae1a0616a1b54a74d1a7	\\x616e61	\\x	1798891051895	\N	f
c387deb1122874d3c9d8b49e25ceb68bdf2c45045163c234437d05ac506a1bbb	\\x626f62	\\x	1798891051980	\N	f
4d4fd96093da8459ed6deac8e404f06f2e4c3ba92c9d5be63d1368c85cb16e58	\\x6379	\\x	1798891052021	\N	f
\.
COPY espalier.tree (key, log, owner, address, name, origin, is_whole, log_bytes, salt, run, last_sequence, text_bytes, base_nodes, newest_stamp, revision, roles_revision, instance) FROM stdin;
1	28b998fb-27e7-4b07-a5e9-74f534034562	5417dcfb-5090-427c-ccb4-b7cf435d630f	ba6afb8a-b494-9961-212e-c267d717212a	\\x6d61696e	1f7ada5ebe5c49bb750ceefb3b1c95dadc2a0695dd5978d454139936c661af00	t	504	2210465098193880064	7995601738691219566	6	173	9	943136992504500214	1798891054895596	1798891054893601	94e03198d05666e48c82a7e21b8f2137
\.
COPY espalier.tree_entry (tree, sequence, node, body) FROM stdin;
1	1	\\x0224d4b96f	\\x0c03616e61
1	2	\\x0000000005	\\x11bce29bb49f86d9961a0424d4b96f03426564
1	3	\\x41d12df274ffaef654ea9474	\\x108cdf9cd69f86d9961a0324d4b96f04686f73650104486f73650200000000010302d298f4db0d00
1	4	\\x1fd78832735a23c99661d5c8	\\x30ee8285c59f86d9961a0324d4b96f01010200000000010308bc8ab4e20b0006ccdcbe846f3d178e819a59070900
1	5	\\x0000000003	\\x17ecbf96cca086d9961a0424d4b96f
1	6	\\x0100000003	\\x3b00c489e490eba20324d4b96f0108
\.
COPY espalier.writer (run, commits, seen) FROM stdin;
8096120970580939886	1	2027-01-02 11:57:34.886614+00
\.
SELECT pg_catalog.setval('espalier.tree_key_seq', 1, true);
ALTER TABLE ONLY espalier.account
    ADD CONSTRAINT account_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.base_piece
    ADD CONSTRAINT base_piece_pkey PRIMARY KEY (tree, first_rank);
ALTER TABLE ONLY espalier.chunk
    ADD CONSTRAINT chunk_pkey PRIMARY KEY (tree, number);
ALTER TABLE ONLY espalier.ending
    ADD CONSTRAINT ending_pkey PRIMARY KEY (account, id);
ALTER TABLE ONLY espalier.invitation
    ADD CONSTRAINT invitation_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY espalier.mark
    ADD CONSTRAINT mark_pkey PRIMARY KEY (profile, flag, slot);
ALTER TABLE ONLY espalier.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (tree, account);
ALTER TABLE ONLY espalier.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (number);
ALTER TABLE ONLY espalier.profile
    ADD CONSTRAINT profile_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.revocation
    ADD CONSTRAINT revocation_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY espalier.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (log, id);
ALTER TABLE ONLY espalier.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY espalier.tree_entry
    ADD CONSTRAINT tree_entry_pkey PRIMARY KEY (tree, sequence);
ALTER TABLE ONLY espalier.tree
    ADD CONSTRAINT tree_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.writer
    ADD CONSTRAINT writer_pkey PRIMARY KEY (run);
CREATE INDEX invitation_by_tree ON espalier.invitation USING btree (tree);
CREATE INDEX mark_by_sequence ON espalier.mark USING btree (account, sequence);
CREATE INDEX member_by_account ON espalier.member USING btree (account);
CREATE INDEX profile_by_account ON espalier.profile USING btree (account);
CREATE INDEX profile_by_tree ON espalier.profile USING hash (tree);
CREATE INDEX token_by_account ON espalier.token USING hash (account);
CREATE UNIQUE INDEX tree_by_address ON espalier.tree USING btree (address) WHERE is_whole;
CREATE INDEX tree_by_owner ON espalier.tree USING btree (owner);
CREATE INDEX tree_entry_by_node ON espalier.tree_entry USING btree (tree, node);
ALTER TABLE ONLY espalier.base_piece
    ADD CONSTRAINT base_piece_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.chunk
    ADD CONSTRAINT chunk_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.invitation
    ADD CONSTRAINT invitation_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.member
    ADD CONSTRAINT member_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.tree_entry
    ADD CONSTRAINT tree_entry_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
