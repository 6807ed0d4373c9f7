#!/bin/sh
# With no noise, the mean passes through every point, and is uncertain only between them.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

curl -fsS -X PUT "$url/models/example-exact" -o /dev/null \
  -d '{"x": [0, 1, 2, 4, 5], "y": [1, 3, 2, 5, 4], "kernel": "rbf", "noise_variance": 0}'

curl -fsS "$url/models/example-exact/predict?x=1&x=3" |
  jq -r '"mean at a point: \(.mean[0])", "var_f at a point: \(.var_f[0])", "var_f between points: \(.var_f[1])"'
