#!/usr/bin/env bash
# Runs the manual's commands, and the library's examples.
set -euo pipefail
cd "$(dirname "$0")/.."

# Unlike `cargo build`, this has the features of the tests' build, and so reuses it.
cargo test --locked --no-run --quiet
programs=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
python3 .ci/manual.py "$programs" README.md docs/*.md

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$programs/examples/gauntlet" | grep Report
"$programs/examples/study_a_pawn" | grep 'The report'
"$programs/examples/train_weights" | grep 'Its first move'
"$programs/berolina" endgame --men 3 --tables tables
echo '7k/8/6K1/8/8/8/8/R7 w - - 0 1' | "$programs/examples/probe" tables berolina | grep -x 'win 1'
echo "manual: the examples run"
