#!/usr/bin/env bash
# Lints the pages' JavaScript, and checks its JSDoc types.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/javascript-tools

"$tools/node_modules/.bin/tsc" --project jsconfig.json
"$tools/node_modules/.bin/oxlint" --deny-warnings --deny suspicious --allow prefer-add-event-listener --deny eqeqeq --deny no-var crates
echo "pages: the scripts pass tsc and oxlint"
