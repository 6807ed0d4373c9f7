#!/bin/sh
# From a file to a forecast with no settings: the service finds the trend and the yearly season in Mauna Loa CO2.
set -eu
url=${GPSERVER_URL:-http://localhost:8080}

curl -fsS -X PUT "$url/models/example-co2" -F "data=@$(dirname "$0")/co2_weekly.csv" | jq -r .kernel

curl -fsS "$url/models/example-co2/predict?x=2004-05-15&x=2004-10-01" |
  jq -r '"ppm in May 2004: \(.mean[0])", "ppm in October 2004: \(.mean[1])"'

curl -fsS "$url/models/example-co2/plot.png" -o co2-forecast.png
