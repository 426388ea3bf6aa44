-- +goose Up

-- How far each webhook has got. It is apart from webhook_starts, which rounds write, so that a
-- delivery never holds a lock that a decision needs. A row counts only while its start is the
-- webhook's: one that is removed and added again begins afresh.
CREATE TABLE webhook_deliveries (
    workspace     integer NOT NULL CONSTRAINT webhook_deliveries_workspace REFERENCES workspaces,
    id            text NOT NULL,
    start         bigint NOT NULL,
    seq           bigint NOT NULL, -- every event up to this one is delivered, or not wanted
    delivered_at  timestamptz,
    failures      integer NOT NULL, -- attempts since the last success
    failing_since timestamptz,
    last_error    text NOT NULL,
    CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (workspace, id, start)
) WITH (fillfactor = 50);

-- No event past a workspace's lowest cursor may be deleted.
CREATE VIEW webhook_cursors AS
SELECT workspace, id, s.seq AS start, coalesce(d.seq, s.seq - 1) AS seq, delivered_at,
       coalesce(failures, 0) AS failures, failing_since, coalesce(last_error, '') AS last_error
FROM webhook_starts s
LEFT JOIN LATERAL (
    SELECT seq, delivered_at, failures, failing_since, last_error FROM webhook_deliveries
    WHERE (workspace, id, start) = (s.workspace, s.id, s.seq)
) d ON true;
