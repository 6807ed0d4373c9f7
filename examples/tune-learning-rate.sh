#!/bin/sh
# Tunes a learning rate in 15 trials. Needs curl, jq and awk.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

call() {
  path=$1
  shift
  curl --silent --show-error --fail "$url$path" "$@"
}

# Stands in for a training run, and prints its validation error. The least is near 0.003, with a decoy near 0.1.
train() {
  LC_ALL=C awk -v rate="$1" 'BEGIN {
    u = log(rate) / log(10)
    print 0.35 - 0.25 * exp(-(u + 2.5) ^ 2 / 0.4) - 0.08 * exp(-(u + 1) ^ 2 / 0.1)
  }'
}

study=$(call /studies -d '{
  "goal": "minimize",
  "seed": 1,
  "parameters": [{"name": "lr", "type": "float", "low": 1e-5, "high": 1, "log": true}]
}')
study=/studies/$(echo "$study" | jq -r .id)

n=0
while [ $((n += 1)) -le 15 ]; do
  asked=$(call "$study/ask" -d '{}')
  rate=$(echo "$asked" | jq '.trials[0].parameters.lr')
  error=$(train "$rate")
  told=$(echo "$asked" | jq ".trials[0].value = $error" | call "$study/tell" -d @-)
  echo "trial $n: lr $rate gives $error"
done

echo "$told" | jq .best
