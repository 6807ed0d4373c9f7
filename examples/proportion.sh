#!/bin/sh
# The same idea without a function: the Beta posterior of a rate narrows as trials add up.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

for trials in 10 100 1000; do
  curl -fsS "$url/proportion" -d "{\"successes\": $((trials * 7 / 10)), \"failures\": $((trials * 3 / 10))}" |
    jq -r --arg trials $trials '"mean after \($trials): \(.mean)", "width after \($trials): \(.interval[1] - .interval[0])"'
done
