-- Format 2 kept no sections, so `qarac index` reads each of its documents once more.
ALTER TABLE documents ADD COLUMN with_structure BOOLEAN NOT NULL DEFAULT FALSE;
