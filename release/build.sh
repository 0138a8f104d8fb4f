#!/usr/bin/env bash
# Builds the archives and wheels of every platform into dist/. Needs Go, GoReleaser 2 and pip.
set -euo pipefail
cd "$(dirname "$0")/.."

VERSION=$(sed -n 's/^version = "\(.*\)"$/\1/p' python/pyproject.toml)
export VERSION PYTHON=${PYTHON:-python3}
exec goreleaser release --snapshot --clean
