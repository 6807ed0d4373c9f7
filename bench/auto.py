"""The default kernel beside matern52: forecasts of real series, and held-out rows of ordinary tables.

Usage: auto.py DATA_FOLDER
"""

import csv
import sys
from pathlib import Path
from typing import Any

import numpy as np
from common import Array, Client, accuracy, clock, gpserver, row, shuffled

HORIZONS = {"co2_monthly": 36, "co2_weekly": 156, "airline": 24, "melbourne_min_temp": 365}
TRAINING_ROWS = {"yacht": 215, "energy": 537, "concrete": 721, "wine_red": 1119, "kin8nm": 2000, "naval": 2500, "protein": 3000, "elevators": 5000}


def compare(server: Client, name: str, x: Any, y: Array, known: int) -> None:
    cells: list[float] = []
    for kernel in ("auto", "matern52"):
        seconds, model = clock(server.fit, x[:known], y[:known], kernel=kernel)
        cells += [*accuracy(server.predict(model, x[known:][:3000]), y[known:][:3000]), seconds]
    row(name, known, *cells)


def main() -> None:
    folder = Path(sys.argv[1])
    row("data", "rows", "auto: RMSE", "coverage", "s", "matern52: RMSE", "coverage", "s")
    with gpserver() as server:
        for name, horizon in HORIZONS.items():
            lines = list(csv.reader((folder / f"{name}.csv").read_text().splitlines()))[1:]
            compare(server, name, [{"date": line[0]} for line in lines], np.array([float(line[-1]) for line in lines]), len(lines) - horizon)
        for name, rows in TRAINING_ROWS.items():
            compare(server, name, *shuffled(folder, name), rows)


if __name__ == "__main__":
    main()
