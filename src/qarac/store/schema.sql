CREATE TABLE encoder (name TEXT NOT NULL, identity TEXT NOT NULL);

-- Paths are bytes, because file names need not be valid Unicode.
CREATE TABLE roots (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    exclude TEXT NOT NULL,
    complete INTEGER NOT NULL
);

CREATE TABLE files (
    root INTEGER NOT NULL REFERENCES roots,
    relative BLOB NOT NULL,
    stamp TEXT NOT NULL,
    digest TEXT,
    problem TEXT,
    PRIMARY KEY (root, relative)
) WITHOUT ROWID;
CREATE INDEX files_by_digest ON files (digest);

-- `name` is the file name that the keyword index holds with each of the document's passages.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    omissions TEXT NOT NULL,
    with_ocr INTEGER NOT NULL
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    start INTEGER NOT NULL,
    text TEXT NOT NULL,
    context TEXT NOT NULL,
    sentences TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);

-- `code` is the vector in int8, and `signs` its sign bits.
CREATE TABLE vectors (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    signs BLOB NOT NULL,
    code BLOB NOT NULL
);

CREATE VIRTUAL TABLE keywords USING fts5 (terms, content = '', tokenize = 'ascii');

-- Goes up with each write, so that readers know when what they hold in memory is out of date.
CREATE TABLE generation (number INTEGER NOT NULL);
INSERT INTO generation VALUES (0);
