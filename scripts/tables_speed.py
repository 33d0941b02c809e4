#!/usr/bin/env python3
"""Measures what endgame tables cost to make and to probe, and what they save in self-play.

It makes the orthodox tables in a scratch folder, as Syzygy's generator does too if it is given.
Searches and self-play take turns with and without tables, so that a drifting machine slows both.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any


def run(*command: str | Path | int) -> Any:  # noqa: ANN401
    words = [str(word) for word in command] + ["--json"]
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def spread(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.3f} (from {min(ratios):.3f} to {max(ratios):.3f})"


def generate(berolina: Path, syzygy: Path | None, threads: int, scratch: Path) -> None:
    tables = scratch / "chess"
    made = run(berolina, "endgame", "--men", 4, "--variant", "chess", "--tables", tables,
               "--threads", threads)  # fmt: skip
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"ours: {made['seconds']:.1f} s, {made['bytes'] / 1e6:.1f} MB, {peak:.0f} MB of memory")
    if syzygy is None:
        return
    endings = [file.name.split(".")[0] for file in tables.iterdir()]
    started = time.perf_counter()
    for ending in sorted(endings, key=lambda name: (len(name), name.count("P"))):
        program = syzygy.resolve() / ("rtbgenp" if "P" in ending else "rtbgen")
        environment = os.environ | {"RTBPATH": str(scratch)}
        subprocess.run([program, "-t", str(threads), ending], cwd=scratch, env=environment,
                       check=True, capture_output=True)  # fmt: skip
    seconds = time.perf_counter() - started
    size = sum(file.stat().st_size for file in scratch.glob("*.rtb?")) / 1e6
    print(f"Syzygy: {seconds:.1f} s, {size:.1f} MB; {seconds / made['seconds']:.1f} times as long")


def search_speed(engine: Path, fen: str, tables: Path | str, nodes: int) -> float:
    with subprocess.Popen(engine, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as uci:
        assert uci.stdin and uci.stdout
        print(f"uci\nsetoption name TablesPath value {tables}\nisready", file=uci.stdin, flush=True)
        next(line for line in uci.stdout if line.startswith("readyok"))
        started = time.perf_counter()
        print(f"position fen {fen}\ngo nodes {nodes}", file=uci.stdin, flush=True)
        next(line for line in uci.stdout if line.startswith("bestmove"))
        return nodes / (time.perf_counter() - started)


def probe(bin_dir: Path, tables: Path, scratch: Path) -> None:
    book = scratch / "middlegames.fen"
    run(bin_dir / "berolina", "book", "--count", 40, "--plies", 24, "--out", book)
    ratios = []
    for number, fen in enumerate(book.read_text().splitlines()):
        paths: list[Path | str] = [tables, ""] if number % 2 else ["", tables]
        speeds = {it: search_speed(bin_dir / "berolina-engine", fen, it, 300_000) for it in paths}
        ratios.append(speeds[tables] / speeds[""])
    mean, error = statistics.mean(ratios), 2.02 * statistics.stdev(ratios) / len(ratios) ** 0.5
    print(f"search speed with tables: {mean:.3f} ({mean - error:.3f} to {mean + error:.3f})")


def self_play(berolina: Path, tables: Path, games: int, nodes: int, scratch: Path) -> None:
    pairs = []
    for seed in range(1, 6):
        play: list[str | Path | int] = [berolina, "selfplay", "--games", games, "--nodes", nodes]
        play += ["--seed", seed, "--out"]
        without = run(*play, scratch / f"{seed}-without.games")
        pairs.append((run(*play, scratch / f"{seed}.games", "--tables", tables), without))
    for key in ["seconds", "nodes", "positions"]:
        print(f"self-play {key} with tables: {spread([a[key] / b[key] for a, b in pairs])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("tables", type=Path, help="tables of four men for Berolina chess")
    parser.add_argument("--syzygy", type=Path, help="the folder of rtbgen and rtbgenp")
    parser.add_argument("--threads", type=int, default=2, help="for both generators")
    parser.add_argument("--games", type=int, default=100, help="in each of five runs of self-play")
    parser.add_argument("--nodes", type=int, default=2000, help="for each move of self-play")
    args = parser.parse_args()
    bin_dir = args.bin_dir.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        generate(bin_dir / "berolina", args.syzygy, args.threads, Path(scratch))
        probe(bin_dir, args.tables, Path(scratch))
        self_play(bin_dir / "berolina", args.tables, args.games, args.nodes, Path(scratch))


if __name__ == "__main__":
    main()
