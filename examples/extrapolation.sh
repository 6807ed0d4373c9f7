#!/bin/sh
# Past its data, rbf returns to the mean. A kernel that knows of trend and season carries them on.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

# y = x/2 + sin x, with a ripple for noise, is known up to x = 20 and scored from 25 to 35.
rows='{x: ., y: map(. / 2 + sin + (. * . * 1000 | sin) / 10)}'
for kernel in rbf 'rbf + linear + periodic'; do
  jq -n --arg kernel "$kernel" "[range(0; 20; 0.2)] | $rows | .kernel = \$kernel" |
    curl -fsS -X PUT "$url/models/example-trend" -d @- -o /dev/null
  jq -n "[range(25; 35; 0.5)] | $rows" | curl -fsS "$url/models/example-trend/score" -d @- |
    jq -r --arg kernel "$kernel" '"error of \($kernel): \(.rmse)"'
done
