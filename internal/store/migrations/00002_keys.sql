-- +goose Up
CREATE TABLE keys (
    id          text CONSTRAINT keys_pkey PRIMARY KEY,
    workspace   integer NOT NULL CONSTRAINT keys_workspace REFERENCES workspaces,
    hash        bytea NOT NULL CONSTRAINT keys_hash_unique UNIQUE, -- SHA-256 of the secret
    role        text NOT NULL CONSTRAINT keys_role_known CHECK (role IN ('member', 'pipeline', 'supervisor', 'admin')),
    person      text NOT NULL,
    name        text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    revoked_at  timestamptz,
    CONSTRAINT keys_member_has_person CHECK (role <> 'member' OR person <> '')
);
CREATE INDEX keys_listed ON keys (workspace, created_at);
