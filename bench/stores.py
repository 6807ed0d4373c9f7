"""Predictions a second on each store, and the longest stall while a model of 5,000 rows is replaced. Needs wrk.

PostgreSQL is found by the PG* variables. On Debian, `pg_virtualenv python bench/stores.py` provides a throw-away one.
"""

import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from common import Client, clock, gpserver, row
from predict import INPUTS, requests_a_second

POSTGRES = "postgres://?sslmode=disable"
CLIENTS = 4


def put(server: Client, rows: int, seed: int) -> int:
    """Fits the model "m" to new data, and returns its version."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(rows, INPUTS))
    y = np.sin(x.sum(axis=1)) + rng.normal(scale=0.1, size=rows)
    return int(server.call("PUT", "/models/m?wait=300", {"x": x, "y": y, "kernel": "matern52"})["version"])


def waits_during(server: Client, replacement: Future[int]) -> list[float]:
    """The seconds of each prediction of a client that asks without a pause, until the new version answers."""
    client = Client(server.connection.port, server.pid)
    waits: list[float] = []
    while True:
        seconds, reply = clock(client.call, "POST", "/models/m/predict", {"x": [[0.5] * INPUTS]})
        waits.append(seconds)
        if replacement.done() and reply["version"] == replacement.result():
            return waits


def stall(name: str, serving: Client, fitting: Client) -> None:
    put(serving, 5000, seed=1)
    with ThreadPoolExecutor(1 + CLIENTS) as pool:
        replacement = pool.submit(put, fitting, 5000, seed=2)
        clients = [pool.submit(waits_during, serving, replacement) for _ in range(CLIENTS)]
        waits = 1000 * np.concatenate([client.result() for client in clients])
    row(name, float(np.median(waits)), float(np.quantile(waits, 0.99)), float(waits.max()))


def main() -> None:
    with gpserver() as sqlite, gpserver(POSTGRES) as postgres, tempfile.TemporaryDirectory() as scratch:
        row("training rows", "clients", "SQLite, requests/s", "PostgreSQL, requests/s")
        for rows in (200, 2000):
            for server in (sqlite, postgres):
                put(server, rows, seed=0)
            for clients in (1, 32):
                row(rows, clients, *(requests_a_second(f"{s.url}/models/m/predict", clients, Path(scratch)) for s in (sqlite, postgres)))

        print()
        row("replacement", "median wait, ms", "99th percentile, ms", "longest, ms")
        stall("SQLite", sqlite, sqlite)
        stall("PostgreSQL", postgres, postgres)
        with gpserver(POSTGRES) as other:
            stall("PostgreSQL, fitted by another replica", postgres, other)


if __name__ == "__main__":
    main()
