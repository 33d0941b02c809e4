#!/usr/bin/env bash
# Opens the pages in headless Chromium, at desk and phone width.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium >/dev/null
fi
cargo test --locked --test cli -- --ignored browser::
