#!/bin/sh
# The length scale is how far an observation reaches. Here one point, y = 1 at x = 0, is asked about x = 1.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

for length in 0.3 1 3; do
  curl -fsS -X PUT "$url/models/example-length" -o /dev/null -d '{"x": [0], "y": [1],
    "kernel": "rbf(variance=1, lengthscale='$length')", "noise_variance": 0, "prior_mean": 0}'
  curl -fsS "$url/models/example-length/predict?x=1" |
    jq -r --arg length $length '"mean with \($length): \(.mean[0])", "var_f with \($length): \(.var_f[0])"'
done
