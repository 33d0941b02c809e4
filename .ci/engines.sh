#!/usr/bin/env bash
# Plays matches against two real XBoard engines, SjaakII and Fairy-Max.
set -euo pipefail
cd "$(dirname "$0")/.."

export PATH="$PATH:/usr/games"
if ! command -v sjaakii >/dev/null || ! command -v fairymax >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends sjaakii fairymax >/dev/null
fi
cargo test --locked --test cli -- --ignored other_engines::
