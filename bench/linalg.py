"""Cholesky plus inverse, beside LAPACK's dpotrf and dpotri through SciPy.

Usage: linalg.py PYTHON...   (one interpreter for each BLAS library to compare)
"""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from scipy.linalg import lapack
from threadpoolctl import threadpool_info

SIZES = [200, 1000, 2000, 4000]


def lapack_milliseconds(n: int) -> float:
    """The best of a second's runs, which leaves out the copy that Go's figure includes."""
    thin = np.random.default_rng(0).standard_normal((n, 8))
    matrix, laps = thin @ thin.T + np.eye(n), [0.0]
    while sum(laps) < 1 or len(laps) < 4:
        work = np.array(matrix, order="F")
        began = time.perf_counter()
        lapack.dpotri(lapack.dpotrf(work, lower=1, clean=0, overwrite_a=1)[0], lower=1, overwrite_c=1)
        laps.append(time.perf_counter() - began)
    return 1e3 * min(laps[1:])


def main() -> None:
    if sys.argv[1:] == ["--measure"]:
        blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
        name = f"{blas['internal_api']} {blas['version']} {blas.get('architecture', '')}"
        print(json.dumps([name, [lapack_milliseconds(n) for n in SIZES]]))
        return
    times = dict(json.loads(subprocess.check_output([python, __file__, "--measure"])) for python in sys.argv[1:])
    command = ["go", "test", "-run", "^$", "-bench", "CholeskyAndInverse", "./internal/linalg"]
    report = subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True)
    times["gpserver"] = [float(nanoseconds) / 1e6 for nanoseconds in re.findall(r"(\d+) ns/op", report)]
    for name, milliseconds in times.items():
        print(f"{name:32}", *(f"n={n}: {ms:7.2f} ms " for n, ms in zip(SIZES, milliseconds, strict=True)))


if __name__ == "__main__":
    main()
