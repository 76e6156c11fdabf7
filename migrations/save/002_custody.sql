-- Which copy of a cluster's world this is. Without a row it is held, at epoch 0.

CREATE TABLE custody (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  epoch INTEGER NOT NULL,
  state TEXT NOT NULL
);
