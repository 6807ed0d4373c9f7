"""Studies through HTTP with default settings, beside Optuna's GPSampler in this process.

Usage: studies.py
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import optuna
from common import Array, Client, clock, gpserver, row

# Hartmann's function is a sum of four Gaussian wells.
DEPTHS = np.array([1.0, 1.2, 3.0, 3.2])
STEEPNESS = np.array(
    [
        [10.0, 3.0, 17.0, 3.5, 1.7, 8.0],
        [0.05, 10.0, 17.0, 0.1, 8.0, 14.0],
        [3.0, 3.5, 1.7, 10.0, 17.0, 8.0],
        [17.0, 8.0, 0.05, 10.0, 0.1, 14.0],
    ]
)
WELLS = np.array(
    [
        [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
        [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
        [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
        [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
    ]
)


def hartmann(x: Array) -> float:
    distances = np.sum(STEEPNESS * np.square(x - WELLS), axis=1)
    return -float(np.dot(DEPTHS, np.exp(-distances)))


def branin(x: Array) -> float:
    valley = x[1] - 5.1 * (x[0] / math.tau) ** 2 + 5 / math.pi * x[0] - 6
    return float(valley**2 + (10 - 1.25 / math.pi) * math.cos(x[0]) + 10)


def learning_rate(x: Array) -> float:
    """A validation error by the decimal logarithm of the rate: a deep dip, a decoy and a ripple."""
    dips = sum(depth * math.exp(-((x[0] - centre) ** 2) / width) for depth, centre, width in [(0.2, -2.6, 0.3), (0.06, -0.8, 0.1)])
    return float(0.3 - dips + 0.02 * math.sin(5 * x[0]))


@dataclass
class Problem:
    name: str
    function: Callable[[Array], float]
    ranges: list[tuple[float, float]]
    minimum: float
    near: float  # the regret that counts as having found the minimum
    marks: list[int]  # the numbers of trials to report on
    runs: int


PROBLEMS = [
    Problem("learning rate", learning_rate, [(-5, 0)], min(map(learning_rate, np.linspace(-5, 0, 100_001)[:, None])), 0.005, [10, 20], 50),
    Problem("Branin", branin, [(-5, 10), (0, 15)], 1.25 / math.pi, 0.01, [30], 21),
    Problem("Hartmann-6", hartmann, [(0, 1)] * 6, -3.322368, 0.01, [60], 41),
]


def create(server: Client, ranges: list[tuple[float, float]], seed: int) -> str:
    space = [{"name": str(i), "type": "float", "low": low, "high": high} for i, (low, high) in enumerate(ranges)]
    return f"/studies/{server.call('POST', '/studies', {'seed': seed, 'parameters': space})['id']}"


def with_gpserver(server: Client, problem: Problem, seed: int) -> list[float]:
    study, values = create(server, problem.ranges, seed), []
    for _ in range(problem.marks[-1]):
        asked = server.call("POST", f"{study}/ask")
        trial = asked["trials"][0]
        trial["value"] = problem.function(np.array(list(trial["parameters"].values())))
        server.call("POST", f"{study}/tell", asked)
        values.append(trial["value"])
    return values


def with_optuna(problem: Problem, seed: int) -> list[float]:
    study, values = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed)), []
    for _ in range(problem.marks[-1]):
        trial = study.ask()
        values.append(problem.function(np.array([trial.suggest_float(str(i), *ends) for i, ends in enumerate(problem.ranges)])))
        study.tell(trial, values[-1])
    return values


def report(problem: Problem, tool: str, runs: list[tuple[float, list[float]]]) -> None:
    milliseconds = 1000 * float(np.median([seconds for seconds, _ in runs])) / problem.marks[-1]
    for mark in problem.marks:
        regrets = np.array([min(values[:mark]) - problem.minimum for _, values in runs])
        found = f"{np.sum(regrets < problem.near)} of {problem.runs} within {problem.near}"
        row(problem.name, mark, tool, float(np.median(regrets)), found, milliseconds)


def large_study(server: Client, trials: int, parameters: int) -> None:
    """Times asks in a study that has been told random points of a rippled bowl."""
    study = create(server, [(0, 1)] * parameters, seed=0)
    points = np.random.default_rng(0).random((trials, parameters))
    values = np.sum((points - 0.3) ** 2 + 0.05 * np.sin(9 * points), axis=1)
    told = [{"parameters": {str(i): x for i, x in enumerate(point)}, "value": value} for point, value in zip(points, values, strict=True)]
    server.call("POST", f"{study}/tell", {"trials": told})
    one, _ = clock(server.call, "POST", f"{study}/ask", runs=5)
    batch, _ = clock(server.call, "POST", f"{study}/ask", {"count": 100})
    row(trials, parameters, one, batch)


def main() -> None:
    optuna.logging.disable_default_handler()
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    with gpserver() as server:
        row("function", "trials", "tool", "median regret", "runs near the minimum", "ms a trial")
        row(*["---"] * 6)
        for problem in PROBLEMS:
            report(problem, "gpserver", [clock(with_gpserver, server, problem, seed) for seed in range(problem.runs)])
            report(problem, "Optuna", [clock(with_optuna, problem, seed) for seed in range(problem.runs)])
        print()
        row("trials told", "parameters", "s to ask for 1", "s to ask for 100")
        row(*["---"] * 4)
        for trials, parameters in [(1000, 6), (1000, 30), (9800, 100)]:
            large_study(server, trials, parameters)


if __name__ == "__main__":
    main()
