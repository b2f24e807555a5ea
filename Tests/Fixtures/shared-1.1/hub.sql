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
CREATE TABLE espalier.chunk (
    tree bigint NOT NULL,
    number bigint NOT NULL,
    hash bytea NOT NULL,
    text bytea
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
    role bytea NOT NULL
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
    created bigint NOT NULL
);
CREATE TABLE espalier.tree (
    key bigint NOT NULL,
    log uuid DEFAULT gen_random_uuid() NOT NULL,
    owner uuid NOT NULL,
    address uuid NOT NULL,
    name bytea NOT NULL,
    origin text NOT NULL,
    is_whole boolean DEFAULT false NOT NULL,
    base_bytes bigint NOT NULL,
    arrived_bytes bigint DEFAULT 0 NOT NULL,
    log_bytes bigint DEFAULT 0 NOT NULL,
    salt bigint DEFAULT (random() * ((2)::double precision ^ (62)::double precision)) NOT NULL,
    run bigint DEFAULT 0 NOT NULL,
    last_sequence bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE espalier.tree_change (
    tree bigint NOT NULL,
    slot uuid NOT NULL,
    sequence bigint NOT NULL,
    stamp bigint NOT NULL,
    bytes bigint NOT NULL,
    node bytea NOT NULL,
    field bytea NOT NULL,
    value bytea,
    order_key bytea NOT NULL,
    stamps bytea NOT NULL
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
5417dcfb-5090-427c-ccb4-b7cf435d630f	\\x616e61	2854134392911889408	7451945866574673056	1	1
\.
COPY espalier.chunk (tree, number, hash, text) FROM stdin;
1	0	\\x35363464363164306232646661353436656232393164636535343936376533336335386331303939633765616330316164333935323135656332353664333838	\\x736865640909536865640930090a72616b6509736865640952616b650930090a676f6e652d626f78097368656409426f7820676f6e650930097b226e6f7465223a2261206e6f746520676f6e65227d0a676f6e652d6e61696c09676f6e652d626f78094e61696c20676f6e650930090a626564090942656420676f6e650930090a6265616e09626564094265616e0930097b226e6f7465223a22612076616c756520676f6e65227d0a676f6e652d706f6e640909506f6e6420676f6e650930090a6c6f667409094c6f66740930090a676f6e652d7472756e6b096c6f6674095472756e6b20676f6e650930090a
\.
COPY espalier.mark (profile, slot, account, sequence, value, flag, reach, node) FROM stdin;
ba6afb8a-b494-9961-212e-c267d717212a	6773d875-2f03-ec5d-22ce-1251cffbb9e9	5417dcfb-5090-427c-ccb4-b7cf435d630f	1	1886148644823348157	0	0	\\x73686564
\.
COPY espalier.member (tree, account, name, role) FROM stdin;
1	1a8c0981-f422-32e3-b7c1-3519adc6cd9b	\\x626f62	\\x777269746572
1	e08318e9-5a51-94be-c184-748bc8b37f9c	\\x6379	\\x726561646572
\.
COPY espalier.migration (number) FROM stdin;
1
\.
COPY espalier.profile (key, account, number, tree, open, selected) FROM stdin;
ba6afb8a-b494-9961-212e-c267d717212a	5417dcfb-5090-427c-ccb4-b7cf435d630f	1	\\x6d61696e	0	0
\.
COPY espalier.run (log, id, last_sequence) FROM stdin;
\.
COPY espalier.token (hash, account, label, created) FROM stdin;
6821e3657679a2cd1525e3fea210da4703c4f54b479dacb96b8ce9a19a6f7b2a	\\x616e61	\\x	1798771514356
17443bdde8a2d347177e0428279ad758f9c99fc12a691e426b9f72c05766ecde	\\x626f62	\\x	1798771514419
238d9b96a6927d1956bf82a4522396590bd7a74111d12d4275fb69c443aa79f3	\\x6379	\\x	1798771514460
\.
COPY espalier.tree (key, log, owner, address, name, origin, is_whole, base_bytes, arrived_bytes, log_bytes, salt, run, last_sequence) FROM stdin;
1	3f68f9d4-3eab-443d-82b7-921878754b98	5417dcfb-5090-427c-ccb4-b7cf435d630f	ba6afb8a-b494-9961-212e-c267d717212a	\\x6d61696e	1f7ada5ebe5c49bb750ceefb3b1c95dadc2a0695dd5978d454139936c661af00	t	237	237	471	1960871812921524224	6613298373655081120	8
\.
COPY espalier.tree_change (tree, slot, sequence, stamp, bytes, node, field, value, order_key, stamps) FROM stdin;
1	bc341016-cbbf-e6ed-39e6-6c941525567c	3	943074322255354143	40	\\x676f6e652d706f74	\\x6e616d65	\\x506f7420676f6e65	\\x	\\x
1	5aba7a11-5b6b-5e75-0d84-610456606840	4	943074322255428087	97	\\x676f6e652d706f74	\\x706c616365	\\x73686564	\\x000000000000000400000000129dc62c0000000000000000	\\x
1	87065008-6948-86cf-3b54-582d22b084a0	5	943074322272531865	32	\\x686f7365	\\x6e616d65	\\x486f7365	\\x	\\x
1	cf120999-1769-f963-4728-8bfff6911bd6	1	943074322241051068	30	\\x626564	\\x6e616d65	\\x426564	\\x	\\x
1	96f43e16-5750-ca50-c902-eb5a804ee595	2	943074322255343026	49	\\x676f6e652d706f74	\\x646174612e73697a65	\\x22736d616c6c20676f6e6522	\\x	\\x
1	4915ad2f-9aef-5537-9a45-692c9a615807	6	943074322276680690	93	\\x686f7365	\\x706c616365	\\x73686564	\\x0000000000000001000000009816e1ce0000000000000000	\\x
1	88eec09d-767d-0d72-f81b-27a2d422e8a2	7	943074322349129237	95	\\x676f6e652d706f74	\\x72656d6f76616c	\N	\\x	\\x0d16791976d26db20d16791976d2991f0d16791976d3b9f7
1	f65c2c32-6df0-f809-f8b6-88e5913abac7	8	943074322397511959	35	\\x676f6e652d626f78	\\x72656d6f76616c	\N	\\x	\\x
\.
COPY espalier.writer (run, commits, seen) FROM stdin;
4679606508036731040	1	2027-01-01 02:45:22.193962+00
\.
SELECT pg_catalog.setval('espalier.tree_key_seq', 1, true);
ALTER TABLE ONLY espalier.account
    ADD CONSTRAINT account_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.chunk
    ADD CONSTRAINT chunk_pkey PRIMARY KEY (tree, number);
ALTER TABLE ONLY espalier.mark
    ADD CONSTRAINT mark_pkey PRIMARY KEY (profile, flag, slot);
ALTER TABLE ONLY espalier.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (tree, account);
ALTER TABLE ONLY espalier.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (number);
ALTER TABLE ONLY espalier.profile
    ADD CONSTRAINT profile_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (log, id);
ALTER TABLE ONLY espalier.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY espalier.tree_change
    ADD CONSTRAINT tree_change_pkey PRIMARY KEY (tree, slot);
ALTER TABLE ONLY espalier.tree
    ADD CONSTRAINT tree_pkey PRIMARY KEY (key);
ALTER TABLE ONLY espalier.writer
    ADD CONSTRAINT writer_pkey PRIMARY KEY (run);
CREATE INDEX mark_by_sequence ON espalier.mark USING btree (account, sequence);
CREATE INDEX profile_by_account ON espalier.profile USING btree (account);
CREATE UNIQUE INDEX tree_by_address ON espalier.tree USING btree (address) WHERE is_whole;
CREATE INDEX tree_by_owner ON espalier.tree USING btree (owner);
CREATE INDEX tree_change_by_sequence ON espalier.tree_change USING btree (tree, sequence);
ALTER TABLE ONLY espalier.chunk
    ADD CONSTRAINT chunk_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.member
    ADD CONSTRAINT member_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
ALTER TABLE ONLY espalier.tree_change
    ADD CONSTRAINT tree_change_tree_fkey FOREIGN KEY (tree) REFERENCES espalier.tree(key) ON DELETE CASCADE;
