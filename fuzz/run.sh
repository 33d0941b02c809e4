#!/usr/bin/env bash
# Fuzzes each parser in turn: fuzz/run.sh [SECONDS [TARGET...]]. Needs `cargo install cargo-fuzz`.
#
# A panic, an overflow, an input that takes 10 s or memory over 1 GB is a find, and is saved under
# fuzz/artifacts. With no sanitizer this runs on stable Rust.
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:-300}
targets=${*:2}

mkdir -p corpus/pgn corpus/records corpus/weights
cp ../crates/engine/tests/engine/data/weights-1.toml corpus/weights
cp ../crates/records/tests/records/data/*.pgn corpus/pgn
cp ../crates/records/tests/records/data/*.games corpus/records

options=(--sanitizer none --codegen-units 16)
cargo fuzz build "${options[@]}"
status=0
for target in ${targets:-$(cargo fuzz list)}; do
    mkdir -p "corpus/$target"
    if [ -d "seeds/$target" ]; then cp "seeds/$target"/* "corpus/$target"; fi
    echo "== $target"
    cargo fuzz run "${options[@]}" "$target" -- -max_total_time="$seconds" \
        -timeout=10 -rss_limit_mb=1024 -verbosity=0 -print_final_stats=1 || status=1
done
exit $status
