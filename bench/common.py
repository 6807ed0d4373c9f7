"""What the benchmarks share: a running server, a client, data files and a stopwatch."""

import contextlib
import http.client
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent

Array = NDArray[np.float64]


class Client:
    """One kept-alive connection to a process that serves on loopback."""

    def __init__(self, port: int, pid: int) -> None:
        self.url, self.pid = f"http://127.0.0.1:{port}", pid
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        self.connection.request(method, path, body, headers or {})
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:300]!r}")
        return content

    def call(self, method: str, path: str, body: object = None) -> Any:
        return orjson.loads(self.send(method, path, None if body is None else encode(body)))

    def fit(self, x: object, y: object, **settings: object) -> Any:
        model = self.call("POST", "/models?wait=300", {"x": x, "y": y, **settings})
        if model["status"] != "ready":
            raise RuntimeError(f"the fit did not finish: {model}")
        return model

    def predict(self, model: dict[str, Any], x: object, **settings: object) -> dict[str, Array]:
        reply = self.call("POST", f"/models/{model['id']}/predict", {"x": x, **settings})
        return {name: np.array(values) for name, values in reply.items()}

    def peak_bytes(self) -> int:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(1024 * int(line.split()[1]) for line in lines if line.startswith("VmHWM"))


def encode(body: object) -> bytes:
    return orjson.dumps(body, default=np.ascontiguousarray, option=orjson.OPT_SERIALIZE_NUMPY)


@contextlib.contextmanager
def listening(command: Callable[[int], list[str]], **environment: str) -> Iterator[Client]:
    """Runs the command for a free port, until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen(command(port), env=os.environ | environment, stderr=subprocess.DEVNULL) as process:
        try:
            client = Client(port, process.pid)
            while process.poll() is None and client.connection.sock is None:
                with contextlib.suppress(ConnectionError):
                    time.sleep(0.02)
                    client.connection.connect()
            yield client
        finally:
            process.terminate()


@contextlib.contextmanager
def gpserver(store: str | None = None, **environment: str) -> Iterator[Client]:
    """Builds this checkout and serves it with default settings, on a new SQLite store unless one is given."""
    with tempfile.TemporaryDirectory() as folder:
        binary, store = f"{folder}/gpserver", store or f"{folder}/gp.db"
        subprocess.run(["go", "build", "-o", binary, "./cmd/gpserver"], cwd=ROOT, check=True)
        with listening(lambda port: [binary, "--listen", f"127.0.0.1:{port}", "--store", store], **environment) as client:
            yield client


def shuffled(folder: Path, name: str) -> tuple[Array, Array]:
    """The inputs and the target, which is the last column, of a table of numbers, in a fixed random order."""
    rows = np.random.default_rng(0).permutation(np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1))
    return rows[:, :-1], rows[:, -1]


def accuracy(prediction: dict[str, Array], truth: Array) -> tuple[float, float]:
    """The RMSE, and the share of the truth within 1.96 standard deviations."""
    squares = (prediction["mean"] - truth) ** 2
    return float(np.sqrt(squares.mean())), float((squares < 1.96**2 * prediction["var_y"]).mean())


def clock[T](work: Callable[..., T], *args: Any, runs: int = 1, **keywords: Any) -> tuple[float, T]:
    """The median seconds of some runs, and the last result."""
    laps = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work(*args, **keywords)
        laps.append(time.perf_counter() - began)
    return statistics.median(laps), result


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    print("|", " | ".join(figure(cell) if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
