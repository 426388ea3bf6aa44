-- +goose Up
-- The relay takes wakes from each queue of each workspace in turn, so that a long one delays no other.
ALTER TABLE wakes ADD queue text COLLATE "C" NOT NULL DEFAULT 'other';
UPDATE wakes SET queue = CASE WHEN ticket = '' THEN stage ELSE 'pipeline' END WHERE urgent;
ALTER TABLE wakes DROP urgent;
CREATE INDEX wakes_due ON wakes (workspace, queue, due_at);
