-- These statements run on both SQLite and PostgreSQL. Times are Unix milliseconds by the database's clock.

-- +goose Up
CREATE TABLE models (
    id         TEXT PRIMARY KEY,
    name       TEXT UNIQUE,
    tip        TEXT NOT NULL, -- a random id of the fit and rows that serve; empty before the first fit ends
    version    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX models_by_update ON models (updated_at);

-- A model has at most one fit that is ready, and one that is not.
CREATE TABLE fits (
    id          TEXT PRIMARY KEY,
    model_id    TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    state       TEXT NOT NULL,
    lane        TEXT NOT NULL,
    attempt     TEXT NOT NULL, -- a random id of the run that may commit a result
    lapses      BIGINT NOT NULL,
    lease_until BIGINT NOT NULL,
    receipt     TEXT NOT NULL,
    row_count   BIGINT NOT NULL,
    bytes       BIGINT NOT NULL, -- the memory that running it takes
    progress    TEXT,
    failure     TEXT,
    spec        TEXT NOT NULL,
    layout      TEXT NOT NULL,
    result      TEXT
);
CREATE INDEX fits_by_model ON fits (model_id);
CREATE INDEX fits_by_state ON fits (state, id);

CREATE TABLE chunks (
    fit_id    TEXT NOT NULL REFERENCES fits (id) ON DELETE CASCADE,
    first_row BIGINT NOT NULL,
    parent    TEXT NOT NULL, -- the tip to which these rows were appended; empty for the rows that were fitted
    payload   BYTEA NOT NULL, -- little-endian float64: x row by row, then y, then any noise
    PRIMARY KEY (fit_id, first_row)
);

CREATE TABLE receipts (
    id          TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    outcome     TEXT
);
CREATE INDEX receipts_by_age ON receipts (created_at);
