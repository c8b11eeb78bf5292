-- A gate gives no pass before it has counted this many pairs.
ALTER TABLE gates ADD COLUMN min_pairs INTEGER NOT NULL DEFAULT 0;
