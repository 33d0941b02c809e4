#!/usr/bin/env bash
# Checks the library without the programs, as its users and the fuzz targets build it.
set -euo pipefail
cd "$(dirname "$0")/.."

library=(--locked --package berolina --no-default-features)
linked=$(cargo tree "${library[@]}" --edges normal --prefix none)
if grep -E '^(anyhow|axum|berolina-serve|clap|hyper|indicatif|signal-hook|tokio) ' <<<"$linked"; then
    echo "library: it must not need these dependencies of the programs" >&2
    exit 1
fi
cargo check --quiet "${library[@]}"

# With the same versions the fuzz targets reuse that work, and a check needs no libFuzzer.
cp Cargo.lock fuzz
cargo check --quiet --manifest-path fuzz/Cargo.toml --no-default-features --target-dir target
echo "library: it builds without the programs' dependencies, and so do the fuzz targets"
