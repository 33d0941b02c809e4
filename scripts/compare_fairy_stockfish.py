#!/usr/bin/env python3
"""Compares our engine with Fairy-Stockfish: perft, search speed and matches.

Give it a bmi2 build, and keep the machine quiet. Each engine has one thread and 16 MB of hash,
and the peer uses its classical evaluation. Matches resume from their folders under --out.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Training draws its openings from seed 1, so these are others.
OPENING_SEED = 2026
ROUNDS = 5
PAWN_DEFINITIONS = """\
[berolina-plus:berolina]
customPiece1 = p:mfFcfeWcseWimfnA

[sergeant:berolina]
customPiece1 = p:fKifmnD
enPassantTypes = -
"""


@dataclass(frozen=True)
class Match:
    variant: str
    games: int
    our_clock: str
    peer_clock: str


MATCHES = {
    "odds": Match("berolina", 200, "1+0.01", "10+0.1"),
    "equal": Match("berolina", 200, "2+0.02", "2+0.02"),
    "plus": Match("berolina-plus", 100, "2+0.02", "2+0.02"),
    "sergeant": Match("sergeant", 100, "2+0.02", "2+0.02"),
    "chess": Match("chess", 100, "2+0.02", "2+0.02"),
}


def ask(engine: Path, command: str, last: str) -> tuple[list[str], float]:
    """Sends a UCI command from the Berolina start. Returns the reply and the seconds it took."""
    with subprocess.Popen(
        [engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def exchange(text: str, ending: str) -> list[str]:
            assert process.stdin and process.stdout
            print(text, file=process.stdin, flush=True)
            lines = []
            for line in process.stdout:
                lines.append(line)
                if line.startswith(ending):
                    return lines
            raise SystemExit(f"{engine} exited before it said {ending}")

        options = "setoption name UCI_Variant value berolina\nsetoption name Hash value 16"
        exchange(f"uci\n{options}\nucinewgame\nposition startpos\nisready", "readyok")
        started = time.perf_counter()
        return exchange(command, last), time.perf_counter() - started


def search_speed(engine: Path) -> float:
    lines, _ = ask(engine, "go movetime 2000", "bestmove")
    words = [line for line in lines if " nps " in line][-1].split()
    return float(words[words.index("nps") + 1])


def peer_perft_speed(peer: Path) -> float:
    lines, seconds = ask(peer, "go perft 5", "Nodes searched")
    return int(lines[-1].split()[-1]) / seconds


def our_perft_speed(berolina: Path) -> float:
    output = subprocess.check_output([berolina, "perft", "--depth=6", "--threads=1", "--json"])
    found = json.loads(output)
    return float(found["nodes"] / found["seconds"])


def compare_speeds(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Takes turns, so that a drifting machine slows both."""
    rounds = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios = [our / their for our, their in rounds]
    our, their = (statistics.median(speeds) / 1e6 for speeds in zip(*rounds, strict=True))
    print(
        f"{name}: {our:.2f}M/s against {their:.2f}M/s, ratio {statistics.median(ratios):.1f} "
        f"({min(ratios):.1f} to {max(ratios):.1f} over {ROUNDS} rounds)"
    )


def play(name: str, match: Match, games: int, programs: Path, peer: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    definitions, config = out / "pawns.ini", out / f"{name}.toml"
    definitions.write_text(PAWN_DEFINITIONS)

    def player(title: str, program: Path, clock: str, options: str) -> str:
        command = json.dumps(program.as_posix())
        return f'[[players]]\nname = "{title}"\ncmd = {command}\nprotocol = "uci"\ntc = "{clock}"\noptions = {{ Hash = 16, Threads = 1{options} }}\n'

    classical = f', "Use NNUE" = false, VariantPath = {json.dumps(definitions.as_posix())}'
    config.write_text(
        player("Berolina", programs / "berolina-engine", match.our_clock, "")
        + player("Fairy-Stockfish", peer, match.peer_clock, classical)
    )
    print(f"{name}: {match.variant}, {match.our_clock} against {match.peer_clock}", flush=True)
    flags = [f"--variant={match.variant}", f"--games={games}", f"--seed={OPENING_SEED}"]
    subprocess.run(
        [programs / "berolina", "match", "--config", config, *flags, "--out", out / name],
        check=True,
    )


def main() -> None:
    tests = ["perft", "speed", *MATCHES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("fairy_stockfish", type=Path)
    parser.add_argument("--only", nargs="+", choices=tests, default=tests)
    parser.add_argument("--games", type=int, help="replaces each match's number of games")
    parser.add_argument("--out", type=Path, default=Path("runs/fairy-stockfish"))
    args = parser.parse_args()
    programs, peer = args.bin_dir.resolve(), args.fairy_stockfish.resolve()

    for name in args.only:
        if name == "perft":
            compare_speeds(
                name, lambda: our_perft_speed(programs / "berolina"), lambda: peer_perft_speed(peer)
            )
        elif name == "speed":
            compare_speeds(
                name, lambda: search_speed(programs / "berolina-engine"), lambda: search_speed(peer)
            )
        else:
            match = MATCHES[name]
            play(name, match, args.games or match.games, programs, peer, args.out.resolve())


if __name__ == "__main__":
    main()
