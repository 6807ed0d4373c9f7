"""Matérn 5/2 with one length scale per input and learned noise, by plain NLML, beside scikit-learn and GPyTorch.

Usage: fit.py DATA_FOLDER
"""

import sys
import warnings
from pathlib import Path

import gpytorch
import numpy as np
import torch
from botorch.optim.fit import fit_gpytorch_mll_scipy
from common import Array, clock, gpserver, row, shuffled
from sklearn import gaussian_process

CASES = {"yacht": 308, "energy": 768, "concrete": 1030, "elevators": 600, "protein": 1200, "kin8nm": 2000}


def with_sklearn(x: Array, y: Array) -> float:
    kernels = gaussian_process.kernels
    kernel = 1.0 * kernels.Matern([1.0] * x.shape[1], nu=2.5) + kernels.WhiteKernel(0.1)
    return -float(gaussian_process.GaussianProcessRegressor(kernel).fit(x, y).log_marginal_likelihood_value_)


class TorchModel(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: torch.Tensor, y: torch.Tensor) -> None:
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood(noise_constraint=gpytorch.constraints.GreaterThan(1e-6)))
        self.mean = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(nu=2.5, ard_num_dims=x.shape[1]))

    def transform_inputs(self, X: torch.Tensor) -> torch.Tensor:
        """BoTorch's L-BFGS driver expects this of a model."""
        return X

    def forward(self, x: torch.Tensor) -> gpytorch.distributions.MultivariateNormal:
        return gpytorch.distributions.MultivariateNormal(self.mean(x), self.kernel(x))


def with_gpytorch(x: Array, y: Array) -> float:
    model = TorchModel(torch.from_numpy(x), torch.from_numpy(y)).double().train()
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    with gpytorch.settings.max_cholesky_size(len(y)):
        result = fit_gpytorch_mll_scipy(likelihood)
    return len(y) * float(result.fval)


def all_of_kin8nm(folder: Path) -> None:
    """The time and the memory of a large exact fit, in a process that has done nothing else."""
    x, y = shuffled(folder, "kin8nm")
    with gpserver() as server:
        seconds = clock(server.fit, x, y, kernel="matern52", method="exact")[0]
        cached = next(line for line in server.send("GET", "/metrics").splitlines() if line.startswith(b"gpserver_cache_bytes"))
        matrix = 8 * len(y) ** 2
        row("rows", "s", "peak, in n×n matrices", "cached")
        row(len(y), seconds, server.peak_bytes() / matrix, float(cached.split()[1]) / matrix)


def main() -> None:
    warnings.simplefilter("ignore")
    with_gpytorch(np.linspace(0, 1, 20)[:, None], np.linspace(-1, 1, 20) ** 2)  # loads what it loads lazily
    row("data", "rows", "gpserver, s", "scikit-learn, s", "GPyTorch, s", "times as fast", "NLML less the better peer's")
    with gpserver() as server:
        for name, rows in CASES.items():
            x, y = (part[:rows] for part in shuffled(Path(sys.argv[1]), name))
            ours, model = clock(server.fit, x, y, kernel="matern52", hyperprior="none", runs=5)
            standard = (x - x.mean(0)) / np.where(np.ptp(x, axis=0) > 0, x.std(0), 1), (y - y.mean()) / y.std()
            seconds, nlmls = zip(clock(with_sklearn, *standard), clock(with_gpytorch, *standard), strict=True)
            row(name, rows, ours, *seconds, min(seconds) / ours, f"{model['fit']['nlml'] - min(nlmls) - rows * np.log(y.std()):+.2f}")
    all_of_kin8nm(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
