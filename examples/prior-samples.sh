#!/bin/sh
# A kernel is a belief about functions. Samples with no data show it: smooth, straight, repeating, or wandering.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

for kernel in rbf linear periodic wiener; do
  curl -fsS "$url/prior/sample" -d '{"kernel": "'$kernel'", "x": [0, 0.5, 1, 1.5, 2], "seed": 1}' |
    jq -r --arg kernel $kernel '.samples[0] | "\($kernel) drew \(map(. * 100 | round / 100))", "\($kernel) from 0 to 2: \(.[4] - .[0] | fabs)"'
  curl -fsS "$url/prior/plot.svg?kernel=$kernel" -o prior-$kernel.svg
done
