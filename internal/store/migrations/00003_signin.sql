-- +goose Up
-- One-time links and sessions of the console. Only the hash of each token is kept.
CREATE TABLE passes (
    hash       bytea CONSTRAINT passes_pkey PRIMARY KEY,
    num        bigint GENERATED ALWAYS AS IDENTITY,
    workspace  integer NOT NULL CONSTRAINT passes_workspace REFERENCES workspaces,
    kind       text NOT NULL CONSTRAINT passes_kind CHECK (kind IN ('link', 'session')),
    role       text NOT NULL, -- '' for whatever the person is granted
    person     text NOT NULL,
    email      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    CONSTRAINT passes_proven_by_email CHECK (role <> '' OR (person <> '' AND email <> ''))
);
CREATE INDEX passes_person ON passes (workspace, person);
CREATE INDEX passes_expiry ON passes (expires_at);

-- The role of someone who signs in by mail or OIDC. It holds only for the address that the admin
-- saw, since a supervisor can change anyone's address.
CREATE TABLE grants (
    workspace integer NOT NULL CONSTRAINT grants_workspace REFERENCES workspaces,
    person    text NOT NULL,
    email     text NOT NULL,
    role      text NOT NULL CONSTRAINT grants_role CHECK (role IN ('supervisor', 'admin')),
    CONSTRAINT grants_pkey PRIMARY KEY (workspace, person)
);
