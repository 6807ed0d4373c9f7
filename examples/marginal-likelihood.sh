#!/bin/sh
# The NLML chooses a length scale: too short explains anything, too long cannot explain the data. A fit finds its lowest point.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

curl -fsS -X PUT "$url/models/example-evidence" -d '{
  "x": [0, 1, 1.5, 3, 4, 4.5, 6, 7], "y": [0, 0.8, 1, 0.2, -0.8, -1, -0.3, 0.7],
  "kernel": "rbf(variance=1)", "noise_variance": 0.01, "prior_mean": 0, "hyperprior": "none"}' |
  jq -r '"learned length scale: \(.terms[0].lengthscale[0])", "NLML when learned: \(.fit.nlml)"'

lengths='[0.2, 1, 5]'
jq -n "{kernels: $lengths | map(\"rbf(variance=1, lengthscale=\(.))\")}" |
  curl -fsS "$url/models/example-evidence/compare" -d @- |
  jq -r --argjson lengths "$lengths" '.candidates | to_entries[] | "NLML at \($lengths[.key]): \(.value.nlml)"'
