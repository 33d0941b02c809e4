#!/usr/bin/env bash
# Uses the pages at desk and phone width, and leaves screenshots under target/screenshots.
# Usage: .ci/browser.sh [chromium|firefox-esr]. ONLY=PATTERN picks tests, and SEED=N the random walk.
set -euo pipefail
cd "$(dirname "$0")/.."
browser=${1:-chromium}
.ci/install "$browser" sjaakii
source .ci/javascript-tools

# It builds both programs, in the build that the other tests share.
cargo test --locked --test cli --no-run --quiet

PATH=$PATH:/usr/games BROWSER=$(command -v "$browser") BEROLINA=$PWD/target/debug/berolina \
    SCREENSHOTS=$PWD/target/screenshots/$browser NODE_PATH=$tools/node_modules \
    node --test --test-reporter=spec crates/serve/tests/browser/page.test.mjs
