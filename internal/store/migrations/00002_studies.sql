-- +goose Up
CREATE TABLE studies (
    id         TEXT PRIMARY KEY,
    name       TEXT UNIQUE,
    settings   TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE trials (
    study_id    TEXT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    place       BIGINT NOT NULL, -- counted from 0, with no gaps
    id          TEXT NOT NULL,
    state       TEXT NOT NULL,
    lease_until BIGINT NOT NULL,
    result      DOUBLE PRECISION NOT NULL,
    point       BYTEA NOT NULL, -- little-endian float64, one for each parameter
    PRIMARY KEY (study_id, place)
);
