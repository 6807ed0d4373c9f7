"""Large training sets with no settings, beside GPyTorch's SGPR with 512 inducing points.

Usage: large.py DATA_FOLDER [NAME ...]

SGPR takes Adam steps until it has used SGPR_SECONDS or taken 100. It holds a matrix of rows by points for each
step of its backward pass, so it gets a random SGPR_ROWS of a larger set.
"""

import ctypes
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import gpytorch
import numpy as np
import torch
from common import Array, accuracy, clock, gpserver, row, shuffled

SGPR_POINTS, SGPR_ROWS, SGPR_SECONDS = 512, 110_000, 35


@dataclass
class Case:
    x: Array
    y: Array
    new: Array
    truth: Array
    target: float
    records: Callable[[Array], object] = np.asarray  # the rows as gpserver is sent them


def published(folder: Path, name: str, target: float) -> Case:
    """64% of the rows to fit and 3,000 to test, with the target standardised, as in Wang et al. 2019."""
    x, y = shuffled(folder, name)
    y, rows = np.log1p(y) if name == "protein" else y, int(0.64 * len(y))
    y = y / y[:rows].std()
    return Case(x[:rows], y[:rows], x[-3000:], y[-3000:], target)


def modis(folder: Path) -> Case:
    train, test = (np.loadtxt(folder / f"modis_temp_{part}.csv", delimiter=",", skiprows=1) for part in ("train", "test"))
    return Case(train[:, :2], train[:, 2], test[:, :2], test[:, 2], target=1.53)


def shops() -> Case:
    """Two years of 30 shops' daily sales, and the next eight weeks. The target is the error of each weekday's recent average."""
    rng, known = np.random.default_rng(1), 730
    shop, day = np.meshgrid(np.arange(30), np.arange(known + 56), indexing="ij")
    weekdays = rng.normal(0, 8, 7) + rng.normal(0, 3, (30, 7))
    seasons = rng.uniform(10, 20, 30)[shop] * np.sin(day * 2 * np.pi / 365.25)
    sales = rng.uniform(60, 140, 30)[shop] + weekdays[shop, day % 7] + seasons + day / 100 + rng.normal(0, 4, day.shape)
    recent = sales[:, known - 28 : known].reshape(30, 4, 7).mean(axis=1)
    x, past = np.stack([shop, day], axis=-1).astype(np.float64), day < known
    baseline = float(np.sqrt(np.mean((recent[shop, (day - known) % 7] - sales)[~past] ** 2)))

    def records(rows: Array) -> object:
        return [{"shop": f"shop {s:.0f}", "date": str(np.datetime64("2023-01-01") + int(d))} for s, d in rows]

    return Case(x[past], sales[past], x[~past], sales[~past], baseline, records)


def noisy(rows: int) -> Case:
    """A smooth function of three inputs under heavy noise. The target is the noise of the test rows."""
    rng = np.random.default_rng(1)
    x, noise = rng.random((rows + 3000, 3)), rng.normal(0, 0.5, rows + 3000)
    y = np.cos(6 * x[:, 0]) * np.sin(4 * x[:, 1]) - x[:, 2] ** 2 + noise
    return Case(x[:rows], y[:rows], x[rows:], y[rows:], float(np.sqrt(np.mean(noise[rows:] ** 2))))


class SGPR(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: torch.Tensor, y: torch.Tensor) -> None:
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood())
        matern = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(nu=1.5, ard_num_dims=x.shape[1]))
        self.mean = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.InducingPointKernel(matern, x[:SGPR_POINTS].clone(), self.likelihood)

    def forward(self, x: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
        return gpytorch.distributions.MultivariateNormal(self.mean(x), self.kernel(x))


def with_sgpr(case: Case) -> tuple[float, int, float]:
    """The seconds of the fit, its steps, and the RMSE."""
    rows = np.random.default_rng(0).permutation(len(case.y))[:SGPR_ROWS]
    x, new = (torch.from_numpy((part - case.x.mean(0)) / case.x.std(0)) for part in (case.x[rows], case.new))
    y = torch.from_numpy((case.y[rows] - case.y.mean()) / case.y.std())
    began, steps, model = time.perf_counter(), 0, SGPR(x, y).double().train()
    bound, adam = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model), torch.optim.Adam(model.parameters(), lr=0.1)
    while steps < 100 and time.perf_counter() - began < SGPR_SECONDS:
        adam.zero_grad()
        (-bound(model(x), y)).backward()
        adam.step()
        steps += 1
    seconds = time.perf_counter() - began
    with torch.no_grad(), gpytorch.settings.skip_posterior_variances():
        mean = model.eval()(new).mean.numpy() * case.y.std() + case.y.mean()
    return seconds, steps, float(np.sqrt(np.mean((mean - case.truth) ** 2)))


def with_gpserver(case: Case) -> tuple[object, ...]:
    """Fits on one server, and predicts on another that has only the store."""
    with tempfile.TemporaryDirectory() as folder:
        with gpserver(f"{folder}/gp.db") as server:
            seconds, model = clock(server.fit, case.records(case.x), case.y)
            peak = server.peak_bytes()
        with gpserver(f"{folder}/gp.db") as server:
            cold, _ = clock(server.predict, model, case.records(case.new[:1]))
            warm, prediction = clock(server.predict, model, case.records(case.new))
    rmse, coverage = accuracy(prediction, case.truth)
    method = f"{model['method']}, {model.get('inducing_points') or model['neighbors']}"
    return method, f"{rmse:.4g}", f"{coverage:.1%}", seconds, peak / 1e6, cold, len(case.truth) / warm


def keep_freed_memory() -> None:
    """Stops glibc from mapping each of PyTorch's large tensors afresh, which would take a third of SGPR's time."""
    trim_threshold, mmap_max, mallopt = -1, -4, ctypes.CDLL(None).mallopt
    mallopt(trim_threshold, -1)
    mallopt(mmap_max, 0)


def main() -> None:
    warnings.simplefilter("ignore")
    keep_freed_memory()
    folder = Path(sys.argv[1])
    cases: dict[str, Callable[[], Case]] = {
        "protein": lambda: published(folder, "protein", 0.51),
        "elevators": lambda: published(folder, "elevators", 0.37),
        "kin40k": lambda: published(folder, "kin40k", 0.099),
        "modis": lambda: modis(folder),
        "shops": shops,
        "100k": lambda: noisy(100_000),
        "million": lambda: noisy(1_000_000),
    }
    ours = "method", "RMSE", "coverage", "fit, s", "peak MB", "cold load, s", "rows predicted a second"
    row("data", "rows", "target RMSE", *ours, "SGPR RMSE", "SGPR fit, s", "SGPR steps")
    for name in sys.argv[2:] or cases:
        case = cases[name]()
        figures, (seconds, steps, rmse) = with_gpserver(case), with_sgpr(case)
        row(name, f"{len(case.y):,}", f"{case.target:.4g}", *figures, f"{rmse:.4g}", seconds, steps)


if __name__ == "__main__":
    main()
