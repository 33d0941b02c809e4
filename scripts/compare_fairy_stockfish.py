#!/usr/bin/env python3
"""Compares our engine with Fairy-Stockfish: perft, search speed and matches.

Give it a bmi2 build, and keep the machine quiet. Each engine has one thread and 16 MB of hash,
and the peer uses its classical evaluation. Two more tests need no peer: two threads against one,
and spsa from detuned constants. Matches resume from their folders under --out.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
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
    # Each side's time, in seconds; the increment is a hundredth of it.
    our_time: float
    peer_time: float


MATCHES = {
    "odds": Match("berolina", 200, 1, 10),
    "long-odds": Match("berolina", 100, 0.2, 40),
    "equal": Match("berolina", 200, 2, 2),
    "plus": Match("berolina-plus", 100, 2, 2),
    "sergeant": Match("sergeant", 100, 2, 2),
    "chess": Match("chess", 100, 2, 2),
}
# These divide the peer's increment of 100 ms into whole milliseconds, as UCI needs.
ODDS = [1, 2, 4, 5, 10, 20, 25, 50, 100]
THREADS_MATCH = Match("berolina", 200, 0.3, 0.3)
DETUNED = {"reverse_futility_margin": 10, "futility_base": 0, "move_count_base": 0}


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


def search_speed(engine: Path, weights: str | None = None) -> float:
    option = f"setoption name WeightsFile value {weights}\n" if weights else ""
    lines, _ = ask(engine, f"{option}go movetime 2000", "bestmove")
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


def player(title: str, program: Path, seconds: float, options: str) -> str:
    """One player's table in a match config."""
    return f"""\
[[players]]
name = "{title}"
cmd = {json.dumps(program.as_posix())}
protocol = "uci"
tc = "{seconds:g}+{seconds / 100:g}"
options = {{ Hash = 16, {options} }}
"""


def play(match: Match, players: list[str], programs: Path, out: Path, *flags: str) -> None:
    config = out.with_name(f"{out.name}.toml")
    config.write_text("\n".join(players))
    print(f"{out.name}: {match}", flush=True)
    flags += (f"--variant={match.variant}", f"--games={match.games}", f"--seed={OPENING_SEED}")
    subprocess.run(
        [programs / "berolina", "match", "--config", config, *flags, "--out", out], check=True
    )


def our_options(threads: int, weights: str) -> str:
    return f"Threads = {threads}, WeightsFile = {json.dumps(weights)}"


def play_peer(match: Match, programs: Path, weights: str, peer: Path, out: Path) -> None:
    definitions = out.with_name("pawns.ini")
    definitions.write_text(PAWN_DEFINITIONS)
    classical = f'"Use NNUE" = false, VariantPath = {json.dumps(definitions.as_posix())}'
    players = [
        player("Berolina", programs / "berolina-engine", match.our_time, our_options(1, weights)),
        player("Fairy-Stockfish", peer, match.peer_time, f"Threads = 1, {classical}"),
    ]
    play(match, players, programs, out)


def play_threads(match: Match, programs: Path, weights: str, out: Path) -> None:
    players = [
        player(
            "two threads", programs / "berolina-engine", match.our_time, our_options(2, weights)
        ),
        player(
            "one thread", programs / "berolina-engine", match.peer_time, our_options(1, weights)
        ),
    ]
    play(match, players, programs, out, "--threads=1")


def retune(programs: Path, out: Path) -> None:
    flags = [f"--set={name}={value}" for name, value in DETUNED.items()]
    flags += [f"--only={','.join(DETUNED)}", "--games=2000", "--measure-pairs=500"]
    subprocess.run([programs / "berolina", "spsa", *flags, "--out", out], check=True)


def main() -> None:
    tests = ["perft", "speed", *MATCHES, "threads", "spsa"]
    usual = [name for name in tests if name != "long-odds"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("fairy_stockfish", type=Path)
    parser.add_argument("--only", nargs="+", choices=tests, default=usual)
    parser.add_argument("--weights", default="builtin", help="ours: builtin, network or a file")
    parser.add_argument("--games", type=int, help="replaces each match's number of games")
    parser.add_argument(
        "--odds", type=int, choices=ODDS, default=10, help="the peer's clock over ours, in odds"
    )
    parser.add_argument("--out", type=Path, default=Path("runs/fairy-stockfish"))
    args = parser.parse_args()
    programs, peer = args.bin_dir.resolve(), args.fairy_stockfish.resolve()
    out = args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    def sized(match: Match) -> Match:
        return replace(match, games=args.games or match.games)

    for name in args.only:
        if name == "perft":
            compare_speeds(
                name, lambda: our_perft_speed(programs / "berolina"), lambda: peer_perft_speed(peer)
            )
        elif name == "speed":
            compare_speeds(
                name,
                lambda: search_speed(programs / "berolina-engine", args.weights),
                lambda: search_speed(peer),
            )
        elif name == "threads":
            play_threads(sized(THREADS_MATCH), programs, args.weights, out / name)
        elif name == "spsa":
            retune(programs, out / name)
        elif name == "odds":
            match = replace(MATCHES[name], our_time=MATCHES[name].peer_time / args.odds)
            play_peer(sized(match), programs, args.weights, peer, out / f"odds-{args.odds}")
        else:
            play_peer(sized(MATCHES[name]), programs, args.weights, peer, out / name)


if __name__ == "__main__":
    main()
