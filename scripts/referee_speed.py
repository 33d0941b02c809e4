#!/usr/bin/env python3
"""Compares the games a second that `berolina match` and cutechess-cli referee.

Both run berolina-engine at one node a move, from the same book, and write a PGN. The time is each
whole command's, and the two take turns so that a drifting machine slows both.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def run(*command: str | Path | int) -> float:
    started = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return time.perf_counter() - started


def describe(name: str, pgn: Path, games: int, seconds: list[float]) -> float:
    text = pgn.read_text(encoding="utf-8")
    plies = [int(count) for count in re.findall(r'\[PlyCount "(\d+)"', text)]
    odd = len(re.findall(r'\[Termination "(?!normal)', text))
    if len(plies) != games:
        raise SystemExit(f"{name} played {len(plies)} of {games} games")
    speed = games / statistics.median(seconds)
    print(
        f"{name}: {speed:.1f} games/s (from {games / max(seconds):.1f} to "
        f"{games / min(seconds):.1f}), {statistics.mean(plies):.1f} plies a game, {odd} forfeits"
    )
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("cutechess_cli", type=Path)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    berolina, engine = args.bin_dir / "berolina", args.bin_dir.resolve() / "berolina-engine"

    with tempfile.TemporaryDirectory() as scratch:
        folder, book = Path(scratch), Path(scratch, "book.epd")
        run(berolina, "book", "--count", args.games // 2, "--out", book)
        ours, theirs = [], []
        for number in range(args.runs):
            ours.append(run(
                berolina, "match", f"uci:{engine}", f"uci:{engine}", "--nodes", 1, "--hash", 1,
                "--games", args.games, "--book", book, "--threads", args.concurrency,
                "--out", folder / str(number),
            ))  # fmt: skip
            theirs.append(run(
                args.cutechess_cli, "-variant", "berolina", "-engine", "name=a", "-engine", "name=b",
                "-each", f"cmd={engine}", "proto=uci", "tc=inf", "nodes=1", "option.Hash=1",
                "-games", 2, "-rounds", args.games // 2, "-repeat",
                "-openings", f"file={book}", "format=epd", "-concurrency", args.concurrency,
                "-pgnout", folder / f"{number}.pgn",
            ))  # fmt: skip
        our_speed = describe("berolina", folder / "0/games.pgn", args.games, ours)
        their_speed = describe("cutechess-cli", folder / "0.pgn", args.games, theirs)
    print(f"ratio of medians over {args.runs} runs: {our_speed / their_speed:.2f}")


if __name__ == "__main__":
    main()
