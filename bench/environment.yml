# The peers: micromamba create -n gpserver-bench -f bench/environment.yml
channels: [conda-forge]
dependencies:
  - python=3.12
  - botorch
  - fastapi
  - gpytorch
  - greenlet
  - httptools
  - optuna
  - orjson
  - pandas
  - pytorch-cpu
  - scikit-learn
  - threadpoolctl
  - uvicorn
  - uvloop
