#!/usr/bin/env bash
# Plays our engine, Fairy-Stockfish, SjaakII and Fairy-Max, and has pyffish replay the games.
set -euo pipefail

if [ $# -lt 5 ]; then
    echo "usage: $0 BIN_DIR FAIRY_STOCKFISH SJAAKII FAIRYMAX OUT_DIR [GAMES_A_PAIRING]" >&2
    exit 2
fi
"$1/berolina" match "uci:$1/berolina-engine" "uci:$2" "xboard:$3" "xboard:$4" \
    --games "${6:-34}" --tc 2+0.02 --hash 16 --out "$5"
python3 "$(dirname "$0")/replay_pgn.py" "$5/games.pgn"
