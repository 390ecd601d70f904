CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    of_entry INTEGER,
    json TEXT NOT NULL,
    crc INTEGER NOT NULL
);
CREATE INDEX entries_by_kind ON entries (kind, number, of_entry);

CREATE TABLE attachments (
    name TEXT NOT NULL,
    entry INTEGER NOT NULL,
    crc INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (name, entry)
);
