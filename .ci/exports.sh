#!/usr/bin/env bash
# Hands exported games to pandas, pyffish and Fairy-Stockfish's own PGN reader.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v npm >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends npm >/dev/null
fi
tools=$PWD/target/export-tools
[ -d "$tools/node_modules/ffish" ] || {
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet pandas pyffish
    npm install --silent --no-audit --no-fund --prefix "$tools" ffish@0.7.10
}
PATH=$tools/bin:$PATH NODE_PATH=$tools/node_modules \
    cargo test --locked --test cli -- --ignored export::
