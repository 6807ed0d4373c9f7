#!/bin/sh
# A first fit: the mean, a band that widens away from the data, and a picture.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

curl -fsS -X PUT "$url/models/example-first" -d '{
  "x": [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5],
  "y": [0.1, 0.4, 0.9, 1.0, 0.8, 0.7, 0.1, -0.4, -0.7, -1.0, -0.9, -0.7]}' | jq -r .kernel

curl -fsS "$url/models/example-first/predict" -d '{"x": [2.2, 9], "outputs": ["mean", "interval_y"]}' |
  jq -r '(.interval_y | map(.[1] - .[0])) as [$near, $far]
    | "mean at 2.2: \(.mean[0])", "band at 2.2: \($near)", "band at 9: \($far)"'

curl -fsS "$url/models/example-first/plot.svg" -o first-fit.svg
