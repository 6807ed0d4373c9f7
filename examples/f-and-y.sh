#!/bin/sh
# More data pins down the function f*, but a new observation y* never gets surer than the noise.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

for rows in 4 400; do
  jq -n "{x: [range($rows) | 0], y: [range($rows) | 10 + sin], kernel: \"rbf\", noise_variance: 0.5}" |
    curl -fsS -X PUT "$url/models/example-noise" -d @- -o /dev/null
  curl -fsS "$url/models/example-noise/predict?x=0" |
    jq -r --arg rows $rows '"var_f from \($rows) rows: \(.var_f[0])", "var_y from \($rows) rows: \(.var_y[0])"'
done
