-- +goose Up
-- A link, and the session that it starts, ends with the key or the signed-in people that it came from.
ALTER TABLE passes
    ADD key    text NOT NULL DEFAULT '',
    ADD makers text[] NOT NULL DEFAULT '{}';

-- A lapsed grant gives nothing. It stays so that an admin can see why someone lost their role.
ALTER TABLE grants ADD lapsed boolean NOT NULL DEFAULT false;

-- The rest ends the access that earlier versions left in place.

-- The events that removed a person, or changed whether they are active or their address. PostgreSQL
-- cannot look into JSON that holds an escaped NUL, which an actor's name may.
CREATE TEMPORARY TABLE person_changes ON COMMIT DROP AS
SELECT workspace, seq, at, body ->> 'person' AS person,
    -- Being made active counts, since it shows that they were inactive until then.
    kind = 'removed' OR body -> 'profile' ? 'active' AS was_gone,
    CASE WHEN body -> 'profile' ? 'email' THEN lower(coalesce(body -> 'profile' ->> 'email', '')) END AS email
FROM (SELECT workspace, seq, at, kind, replace(body::text, '\u0000', '\u0020')::jsonb AS body
      FROM events WHERE kind = 'removed' OR (kind = 'person' AND body::text ~ '"(active|email)":')) e;
CREATE INDEX ON person_changes (workspace, person);

CREATE TEMPORARY TABLE active_people ON COMMIT DROP AS
SELECT workspace, id, lower(coalesce(profile ->> 'email', '')) AS email
FROM people WHERE NOT removed AND profile ->> 'active' = 'true';
CREATE INDEX ON active_people (workspace, id);

UPDATE keys k SET revoked_at = now()
WHERE revoked_at IS NULL AND person <> '' AND (
    NOT EXISTS (SELECT FROM active_people p WHERE (p.workspace, p.id) = (k.workspace, k.person))
    OR EXISTS (SELECT FROM person_changes c WHERE (c.workspace, c.person) = (k.workspace, k.person)
        AND c.at >= k.created_at AND c.was_gone));

DELETE FROM passes s
WHERE person <> '' AND (
    NOT EXISTS (SELECT FROM active_people p WHERE (p.workspace, p.id) = (s.workspace, s.person)
        AND (s.email = '' OR p.email = lower(s.email)))
    OR EXISTS (SELECT FROM person_changes c WHERE (c.workspace, c.person) = (s.workspace, s.person)
        AND c.at >= s.created_at AND (c.was_gone OR (s.email <> '' AND c.email <> lower(s.email)))));

DELETE FROM grants g WHERE NOT EXISTS (SELECT FROM people p WHERE (p.workspace, p.id) = (g.workspace, g.person) AND NOT p.removed);

-- A grant has no date, so it counts from when its person first had its address.
UPDATE grants g SET lapsed = true
WHERE NOT EXISTS (SELECT FROM active_people p WHERE (p.workspace, p.id, p.email) = (g.workspace, g.person, lower(g.email)))
    OR EXISTS (SELECT FROM person_changes c WHERE (c.workspace, c.person) = (g.workspace, g.person)
        AND (c.was_gone OR c.email <> lower(g.email))
        AND c.seq > (SELECT coalesce(min(f.seq), 0) FROM person_changes f
            WHERE (f.workspace, f.person, f.email) = (g.workspace, g.person, lower(g.email))));
