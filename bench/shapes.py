"""Milliseconds through HTTP for many shapes of fit and every route of a model, on generated data.

Usage: shapes.py [GODEBUG]   (cpu.avx512f=off times AVX2, and cpu.avx2=off the portable code)
"""

import io
import sys
import tempfile

import numpy as np
from common import Array, Client, clock, encode, gpserver, row

FIXED = {"kernel": "matern52(variance=1, lengthscale=1)", "noise_variance": 0.01}
CSV = {"Content-Type": "text/csv", "Accept": "text/csv"}


def generated(rows: int, inputs: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(rows)
    x = rng.uniform(size=(rows, inputs))
    return x, np.sin(25 * x[:, 0]) + 2 * x[:, -1] * x[:, inputs // 2] + 0.1 * rng.normal(size=rows)


def as_csv(values: Array, *extra: str) -> bytes:
    text = io.BytesIO()
    names = [f"x{i + 1}" for i in range(values.shape[1] - len(extra))]
    np.savetxt(text, values, fmt="%.15g", delimiter=",", header=",".join([*names, *extra]), comments="")
    return text.getvalue()


def fits(server: Client) -> None:
    row("fit", "10 rows", "300", "2,000")
    shapes = [("matern52", 1), ("matern52", 8), ("matern52", 100), ("rq", 8), ("periodic", 1), ("rbf + linear + periodic", 1)]
    for kernel, inputs in [*shapes, ("rbf * periodic + rq + matern12", 1), ("auto", 1), ("auto", 8), ("auto", 100)]:
        row(f"{kernel}, {inputs} inputs", *(round(1e3 * clock(server.fit, *generated(n, inputs), kernel=kernel)[0], 1) for n in (10, 300, 2000)))
    row(
        "matern52, 8 inputs, per-row noise",
        *(
            round(1e3 * clock(server.fit, *generated(n, 8), kernel="matern52", noise_variance=np.linspace(0.005, 0.02, n))[0], 1)
            for n in (10, 300, 2000)
        ),
    )


def routes(server: Client, rows: int) -> dict[str, float]:
    x, y = generated(rows, 4)
    new, truth = generated(10_000, 4)
    path = f"/models/{server.fit(x, y, **FIXED)['id']}"
    calls: dict[str, tuple[str, str, bytes | None, dict[str, str]]] = {
        "fixed fit, JSON": ("POST", "/models", encode({"x": x, "y": y, **FIXED}), {}),
        "fixed fit, CSV": (
            "POST",
            "/models?kernel=matern52(variance=1,lengthscale=1)&noise_variance=0.01",
            as_csv(np.c_[x, y], "y"),
            {"Content-Type": "text/csv"},
        ),
        "predict 1 row": ("GET", f"{path}/predict?x=0.1,0.2,0.3,0.4", None, {}),
        "predict 10,000, JSON": ("POST", f"{path}/predict", encode({"x": new}), {}),
        "predict 10,000, CSV": ("POST", f"{path}/predict", as_csv(new), CSV),
        "means of 10,000": ("POST", f"{path}/predict", encode({"x": new, "outputs": ["mean"]}), {}),
        "gradients of 10,000": ("POST", f"{path}/predict", encode({"x": new, "outputs": ["gradient"]}), {}),
        "covariance of 1,000": ("POST", f"{path}/predict", encode({"x": new[:1000], "outputs": ["cov_f"]}), {}),
        "100 samples of 1,000": ("POST", f"{path}/sample", encode({"x": new[:1000], "count": 100}), {}),
        "score 10,000": ("POST", f"{path}/score", encode({"x": new, "y": truth}), {}),
        "diagnostics": ("GET", f"{path}/diagnostics", None, {}),
        "data, JSON": ("GET", f"{path}/data", None, {}),
        "data, CSV": ("GET", f"{path}/data", None, CSV),
        "suggest": ("POST", f"{path}/suggest", encode({"goal": "minimize", "bounds": [[0, 1]] * 4}), {}),
        "plot.svg": ("GET", f"{path}/plot.svg", None, {}),
        "plot.png": ("GET", f"{path}/plot.png", None, {}),
        "append 1 row": ("POST", f"{path}/observations", encode({"x": new[:1], "y": truth[:1]}), {}),
    }
    return {name: 1e3 * clock(server.send, *call, runs=3)[0] for name, call in calls.items()}


def crowded(settings: dict[str, str]) -> None:
    """A store of 10,000 models, read by a process that has none in its cache."""
    with tempfile.TemporaryDirectory() as folder:
        with gpserver(f"{folder}/gp.db", **settings) as server:
            small = generated(10, 1)
            seconds = clock(server.fit, *small, runs=10_000, **FIXED)[0]
            models = {n: server.fit(*generated(n, 4), **FIXED) for n in (200, 4000)}
        row("with 10,000 models stored", "ms")
        row("fit 10 rows", 1e3 * seconds)
        with gpserver(f"{folder}/gp.db", **settings) as server:
            row("list 1,000", 1e3 * clock(server.send, "GET", "/models?limit=1000")[0])
            for n, model in models.items():
                row(f"first prediction, {n} rows", 1e3 * clock(server.predict, model, [[0.5] * 4])[0])


def main() -> None:
    settings = {"GODEBUG": "".join(sys.argv[1:])}
    with gpserver(None, **settings) as server:
        fits(server)
        small, large = routes(server, 200), routes(server, 4000)
    row("route", "200 training rows", "4,000")
    for name in small:
        row(name, small[name], large[name])
    crowded(settings)


if __name__ == "__main__":
    main()
