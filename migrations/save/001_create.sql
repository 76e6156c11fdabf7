-- docs/save-format.md explains the blobs.

CREATE TABLE header (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  data BLOB NOT NULL
);

CREATE TABLE chunks (
  x INTEGER NOT NULL,
  z INTEGER NOT NULL,
  summary BLOB NOT NULL,
  amounts BLOB NOT NULL,
  PRIMARY KEY (x, z)
);

CREATE TABLE sections (
  x INTEGER NOT NULL,
  z INTEGER NOT NULL,
  y INTEGER NOT NULL,
  blocks BLOB NOT NULL,
  PRIMARY KEY (x, z, y)
);

CREATE TABLE logbook (
  first INTEGER PRIMARY KEY,
  page BLOB NOT NULL
);
