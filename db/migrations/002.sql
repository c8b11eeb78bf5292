-- A gate gives no pass before it has counted this many pairs.
ALTER TABLE gates ADD COLUMN min_pairs INTEGER NOT NULL DEFAULT 0;

-- A gate is inconclusive if both sides faulted in more than this share of its pairs.
-- The default is the share that gates of format 1 were judged by, so their verdicts stand.
ALTER TABLE gates ADD COLUMN both_fault_percent INTEGER NOT NULL DEFAULT 10;

-- The certificates to trust, or NULL for the system's. Kept so that resuming trusts the same bots.
ALTER TABLE tournaments ADD COLUMN ca_file TEXT;
