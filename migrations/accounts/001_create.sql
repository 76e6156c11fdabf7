-- Names are in lower case.

CREATE TABLE accounts (
  name TEXT PRIMARY KEY,
  role TEXT NOT NULL
);

CREATE TABLE tokens (
  sha256 TEXT PRIMARY KEY,
  name TEXT NOT NULL
);

CREATE TABLE bans (
  name TEXT PRIMARY KEY,
  reason TEXT NOT NULL
);

CREATE TABLE whitelist (name TEXT PRIMARY KEY);

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
);
