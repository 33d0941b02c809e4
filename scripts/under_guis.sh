#!/usr/bin/env bash
# Plays our engine under Cute Chess, through both protocols, and under XBoard. Needs xvfb-run.
# Fails unless every game ends by the rules, and our own reader accepts every move.
set -euo pipefail

if [ $# -lt 4 ]; then
    echo "usage: $0 BIN_DIR CUTECHESS_CLI XBOARD OUT_DIR [GAMES]" >&2
    exit 2
fi
berolina=$(realpath "$1/berolina") engine=$(realpath "$1/berolina-engine")
cutechess=$2 xboard=$3 out=$4 games=${5:-4}
mkdir "$out"

check() {
    "$berolina" records info "$1" --variant "$2" --json | python3 -c '
import json, sys
info = json.load(sys.stdin)
print(sys.argv[1], info["games"], "games", info["endings"])
by_rule = {"checkmate", "stalemate", "threefold repetition", "fifty moves", "insufficient material"}
sys.exit(info["games"] != int(sys.argv[2]) or not set(info["endings"]) <= by_rule)' "$1" "$games"
}

for variant in berolina standard; do
    pgn=$out/cutechess-$variant.pgn
    "$berolina" book --variant $variant --count "$games" --plies 7 --out "$pgn.epd" &>/dev/null
    "$cutechess" -variant $variant -games "$games" -concurrency 2 -pgnout "$pgn" \
        -openings "file=$pgn.epd" format=epd \
        -engine name=uci proto=uci -engine name=xboard proto=xboard \
        -each "cmd=$engine" tc=1+0.01 >"$pgn.log"
    check "$pgn" $variant
done

for variant in berolina berolinaplus sergeant berolinavschess; do
    pgn=$out/xboard-$variant.pgn
    xvfb-run -a "$xboard" -noGUI -fcp "$engine" -scp "$engine" -variant $variant \
        -testLegality false -tc 0:01 -inc 0.01 -autoCallFlag true -ponderNextMove false \
        -mg "$games" -matchPause 10 -sgf "$pgn" -saveSettingsOnExit false \
        -popupExitMessage false >"$pgn.log" 2>&1
    check "$pgn" $variant
done
