#!/usr/bin/env bash
# Hands exported games to pandas, pyffish and Fairy-Stockfish's own PGN reader.
set -euo pipefail
cd "$(dirname "$0")/.."

.ci/install npm python-tools
tools=$PWD/target/export-tools
[ -d "$tools/node_modules/ffish" ] ||
    npm install --silent --no-audit --no-fund --prefix "$tools" ffish@0.7.10
PATH=$PWD/target/python-tools/bin:$PATH NODE_PATH=$tools/node_modules \
    cargo test --locked --test cli -- --ignored export::
