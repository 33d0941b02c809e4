#!/usr/bin/env bash
# Uses the pages in headless Chromium, at desk and phone width, and leaves screenshots under target/.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/javascript-tools

if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium >/dev/null
fi
# The reports and the replay page. This also builds the program for the next step.
cargo test --locked --test cli -- --ignored browser::

CHROMIUM=$(command -v "${CHROMIUM:-chromium}") BEROLINA=$PWD/target/debug/berolina \
    SCREENSHOTS=$PWD/target/screenshots NODE_PATH=$tools/node_modules \
    node --test --test-reporter=spec crates/serve/tests/browser/page.test.mjs
