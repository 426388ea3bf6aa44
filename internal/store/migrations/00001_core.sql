-- The tables that every round writes (items, people, events, wakes, rounds) have no foreign key to
-- workspaces: checking one costs as much as the insert, and workspaces are never deleted.

-- +goose Up
CREATE TABLE workspaces (
    num        integer GENERATED ALWAYS AS IDENTITY CONSTRAINT workspaces_pkey PRIMARY KEY,
    id         text NOT NULL CONSTRAINT workspaces_id_unique UNIQUE,
    secret     bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()),
    created_at timestamptz NOT NULL DEFAULT now()
);

-- A round locks its workspace's head, so that a workspace has one writer at a time.
CREATE TABLE heads (
    workspace integer CONSTRAINT heads_pkey PRIMARY KEY CONSTRAINT heads_workspace REFERENCES workspaces,
    revision  bigint NOT NULL DEFAULT 0,
    token     bigint NOT NULL DEFAULT 0, -- random, since a restore can bring a revision round twice
    seq       bigint NOT NULL DEFAULT 0,
    clock     bigint NOT NULL DEFAULT 0  -- microseconds since 1970
) WITH (fillfactor = 20);

-- What each recent round changed, for other processes to catch up from.
CREATE TABLE rounds (
    workspace integer NOT NULL,
    revision  bigint NOT NULL,
    token     bigint NOT NULL,
    previous  bigint NOT NULL, -- the token of the round before
    at        timestamptz NOT NULL DEFAULT now(),
    config    boolean NOT NULL,
    tickets   text[] NOT NULL,
    people    text[] NOT NULL,
    memos     text[] NOT NULL,
    CONSTRAINT rounds_pkey PRIMARY KEY (workspace, revision)
);
-- The rows live for minutes, and are not worth compressing.
ALTER TABLE rounds ALTER tickets SET STORAGE EXTERNAL, ALTER people SET STORAGE EXTERNAL;

CREATE TABLE configs (
    workspace integer CONSTRAINT configs_pkey PRIMARY KEY CONSTRAINT configs_workspace REFERENCES workspaces,
    body      json NOT NULL
);

CREATE TABLE people (
    workspace integer NOT NULL,
    id        text COLLATE "C" NOT NULL,
    removed   boolean NOT NULL,
    state     json NOT NULL,
    profile   json,
    CONSTRAINT people_pkey PRIMARY KEY (workspace, id)
) WITH (fillfactor = 50);

-- A ticket has the stage '' and the instance 0.
CREATE TABLE items (
    workspace integer NOT NULL,
    instance  integer NOT NULL,
    open      boolean NOT NULL,
    deleted   boolean NOT NULL,
    ticket    text COLLATE "C" NOT NULL,
    stage     text COLLATE "C" NOT NULL,
    type      text NOT NULL,
    grp       text NOT NULL,
    status    text NOT NULL,
    assignee  text NOT NULL,
    agent     text NOT NULL,
    state     json NOT NULL,
    body      json,
    CONSTRAINT items_pkey PRIMARY KEY (workspace, ticket, stage, instance),
    CONSTRAINT items_one_holder CHECK (assignee = '' OR agent = ''),
    CONSTRAINT items_deleted_is_closed CHECK (NOT (open AND deleted)),
    CONSTRAINT items_stage_has_instance CHECK ((stage = '') = (instance = 0))
);
CREATE INDEX items_open ON items (workspace, ticket, stage) WHERE open;

CREATE TABLE memos (
    workspace integer NOT NULL,
    key       text COLLATE "C" NOT NULL,
    person    text NOT NULL,
    CONSTRAINT memos_pkey PRIMARY KEY (workspace, key)
);

CREATE TABLE events (
    seq       bigint NOT NULL,
    at        timestamptz NOT NULL,
    workspace integer NOT NULL,
    kind      text NOT NULL,
    ticket    text COLLATE "C" NOT NULL, -- '' for an event about a person or the workspace
    audience  text NOT NULL, -- whose feed carries it, one id a line
    body      json NOT NULL,
    CONSTRAINT events_pkey PRIMARY KEY (workspace, seq)
);
CREATE INDEX events_timeline ON events (workspace, ticket);

-- The answers to commands that carried an idempotency key.
CREATE TABLE requests (
    workspace   integer NOT NULL,
    at          timestamptz NOT NULL DEFAULT now(),
    key         bytea NOT NULL,
    fingerprint bytea NOT NULL,
    result      json NOT NULL,
    CONSTRAINT requests_pkey PRIMARY KEY (key, workspace)
);

-- One row for each workflow that has to look again. The ticket '' with the stage 'clock' or
-- 'webhooks' is the workspace's clock or its webhook sender.
CREATE TABLE wakes (
    revision  bigint NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    due_at    timestamptz NOT NULL DEFAULT now(),
    workspace integer NOT NULL,
    attempts  integer NOT NULL DEFAULT 0,
    open      boolean NOT NULL, -- it needs a workflow, and not only a signal to one that runs
    fresh     boolean NOT NULL, -- no start has been tried, so closing the item deletes the row
    urgent    boolean NOT NULL,
    ticket    text COLLATE "C" NOT NULL,
    stage     text COLLATE "C" NOT NULL,
    CONSTRAINT wakes_pkey PRIMARY KEY (ticket, stage, workspace)
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX wakes_due ON wakes (urgent, due_at);

-- The seq of the event that added each webhook.
CREATE TABLE webhook_starts (
    workspace integer NOT NULL CONSTRAINT webhook_starts_workspace REFERENCES workspaces,
    id        text NOT NULL,
    seq       bigint NOT NULL,
    CONSTRAINT webhook_starts_pkey PRIMARY KEY (workspace, id)
);

INSERT INTO workspaces (id) VALUES ('default');
INSERT INTO heads (workspace) SELECT num FROM workspaces;
