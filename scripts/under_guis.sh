#!/usr/bin/env bash
# Plays our engine under Cute Chess, through both protocols, and under XBoard. Needs xvfb-run.
# Fails unless every game ends by the rules.
set -euo pipefail

if [ $# -lt 4 ]; then
    echo "usage: $0 BIN_DIR CUTECHESS_CLI XBOARD OUT_DIR [GAMES]" >&2
    exit 2
fi
berolina=$(realpath "$1/berolina") engine=$(realpath "$1/berolina-engine")
cutechess=$2 xboard=$3 out=$4 games=${5:-4}
mkdir "$out"

check() {
    local by_rule='(mates|[sS]talemate|repetition|fifty[- ]moves? rule|insufficient (mating )?material)'
    local ended
    ended=$(tr '\n' ' ' <"$1" | grep -oE "$by_rule\} +(1-0|0-1|1/2-1/2)" | wc -l)
    echo "$1: $ended of $games games ended by the rules"
    [ "$ended" -eq "$games" ]
}

for variant in berolina standard; do
    pgn=$out/cutechess-$variant.pgn
    "$berolina" book --variant $variant --count "$games" --plies 7 --out "$pgn.epd" &>/dev/null
    "$cutechess" -variant $variant -games "$games" -concurrency 2 -pgnout "$pgn" \
        -openings "file=$pgn.epd" format=epd \
        -engine name=uci proto=uci -engine name=xboard proto=xboard \
        -each "cmd=$engine" tc=1+0.01 >"$pgn.log"
    check "$pgn"
done

for variant in berolina berolinaplus sergeant berolinavschess; do
    pgn=$out/xboard-$variant.pgn
    xvfb-run -a "$xboard" -noGUI -fcp "$engine" -scp "$engine" -variant $variant \
        -testLegality false -tc 0:01 -inc 0.01 -autoCallFlag true -ponderNextMove false \
        -mg "$games" -matchPause 10 -sgf "$pgn" -saveSettingsOnExit false \
        -popupExitMessage false >"$pgn.log" 2>&1
    check "$pgn"
done
