# shellcheck shell=bash
# Installs whatever .ci/run needs and this machine lacks, and puts it on PATH. Source it from the top folder.
# It needs Debian, root, Go, Node.js and micromamba.

debian=(buildah busybox-static ca-certificates chromium curl gcc git jq make postgresql prometheus sqlite3 zip)
# Pinned, so that a new lint rule cannot fail an old commit. nginx has the version of the image in deploy/compose,
# and mypy holds bench/ to the types of numpy and orjson.
conda=(docker-compose=5 golangci-lint=2.12 kustomize=5 mypy=1.20 nginx=1.30 numpy=2 orjson python=3.12 ruff=0.16 shellcheck=0.11)

retry() { "$@" || { sleep 10 && "$@"; } || { sleep 60 && "$@"; }; }

missing=()
for package in "${debian[@]}"; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  retry apt-get update -qq
  DEBIAN_FRONTEND=noninteractive retry apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/gpserver-ci
if [[ $(cat "$prefix/packages" 2>/dev/null) != "${conda[*]}" ]]; then
  rm -rf "$prefix"
  retry micromamba create --yes --prefix "$prefix" --channel conda-forge "${conda[@]}" >/dev/null
  echo "${conda[*]}" >"$prefix/packages"
fi
export PATH="$prefix/bin:$PATH"

retry go mod download
