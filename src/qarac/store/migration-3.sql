-- Format 2 didn't record a reader's version, so `qarac index` reads each of its documents once more.
ALTER TABLE documents ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE roots ADD COLUMN include TEXT NOT NULL DEFAULT '[]';
