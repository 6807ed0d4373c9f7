"""The peer of predict.py: a fitted scikit-learn model, unpickled from the file MODEL, behind FastAPI."""

import os
import pickle
from pathlib import Path

import fastapi
import orjson
from common import encode

regressor = pickle.loads(Path(os.environ["MODEL"]).read_bytes())
app = fastapi.FastAPI()


@app.post("/predict")
async def answer(request: fastapi.Request) -> fastapi.Response:
    rows = orjson.loads(await request.body())["x"]
    mean, deviation = regressor.predict(rows, return_std=True)
    return fastapi.Response(encode({"mean": mean, "var_f": deviation**2, "var_y": deviation**2 + regressor.alpha}))
