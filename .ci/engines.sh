#!/usr/bin/env bash
# Plays matches against two real XBoard engines, SjaakII and Fairy-Max.
set -euo pipefail
cd "$(dirname "$0")/.."

.ci/install sjaakii fairymax
PATH=$PATH:/usr/games cargo test --locked --test cli -- --ignored other_engines::
