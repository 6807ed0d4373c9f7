"""Predictions of means and variances, beside scikit-learn behind FastAPI with a process for each core. Needs wrk."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import ROOT, Client, clock, encode, gpserver, listening, row
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

INPUTS = 8
ROUNDS = 7
ONE_ROW = f"""
function request()
  local row = {{}}
  for i = 1, {INPUTS} do row[i] = math.random() end
  return wrk.format("POST", nil, nil, '{{"x": [[' .. table.concat(row, ",") .. "]]}}")
end
"""


def requests_a_second(url: str, clients: int, folder: Path) -> float:
    (folder / "row.lua").write_text(ONE_ROW)
    report = subprocess.check_output(["wrk", "-t", "1", "-c", str(clients), "-d", "3", "-s", str(folder / "row.lua"), url], text=True)
    if "Non-2xx" in report:
        raise RuntimeError(report)
    return float(report.split("Requests/sec:")[1].split()[0])


def rates(client: Client, path: str, folder: Path) -> list[float]:
    """Rows a second: one at a time from 1 and from 32 clients, and in batches of 10,000."""
    batch = encode({"x": np.random.default_rng(1).uniform(size=(10_000, INPUTS))})
    client.connection.close()  # the peer does not keep an idle one open for a whole round
    batched = 10_000 / clock(client.send, "POST", path, batch, runs=5)[0]
    return [*(requests_a_second(client.url + path, clients, folder) for clients in (1, 32)), batched]


def uvicorn(port: int) -> list[str]:
    options = ["--app-dir", str(ROOT / "bench"), "--port", str(port), "--workers", str(os.cpu_count()), "--no-access-log"]
    return [sys.executable, "-m", "uvicorn", *options, "sklearn_service:app"]


def main() -> None:
    row("training rows", "load", "gpserver, rows/s", "peer, rows/s", "times as fast")
    with gpserver() as server, tempfile.TemporaryDirectory() as scratch:
        folder, rng = Path(scratch), np.random.default_rng(0)
        for n in (200, 2000):
            x, y = rng.uniform(size=(n, INPUTS)), rng.normal(size=n)
            model = server.fit(x, y, kernel="matern52(variance=1, lengthscale=0.7)", noise_variance=0.1)
            peer = GaussianProcessRegressor(kernels.Matern(0.7, nu=2.5), alpha=0.1, optimizer=None).fit(x, y)
            (folder / "model").write_bytes(pickle.dumps(peer))
            with listening(uvicorn, MODEL=str(folder / "model"), OMP_NUM_THREADS="1") as service:
                # The peer's processes share the connections evenly only by luck, so its best round is the fair one.
                rounds = [(rates(server, f"/models/{model['id']}/predict", folder), rates(service, "/predict", folder)) for _ in range(ROUNDS)]
            ours, theirs = np.max(rounds, axis=0)
            for load, a, b in zip(["1 client", "32 clients", "10,000 rows at once"], ours, theirs, strict=True):
                row(n, load, f"{a:,.0f}", f"{b:,.0f}", a / b)


if __name__ == "__main__":
    main()
