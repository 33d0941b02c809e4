#!/usr/bin/env python3
"""Compare `berolina tune` with texel-tuner on the same orthodox positions.

Give it a texel-tuner built with its `fourku` example and as many threads as
--threads here. It prints each tuner's position-gradients a second and peak
memory, shuffled and in the order of play, and then how our time and memory
grow with ten times the positions.
Use an idle machine: our threads meet at every batch, and the peer's once an epoch.
"""

import argparse
import array
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# texel-tuner reports its speed once in this many epochs.
EPOCHS = 100


@dataclass
class Run:
    gradients_per_second: float
    peak_bytes: int
    seconds: float = 0.0


def peak_bytes(process: "subprocess.Popen[str]") -> int:
    """Waits for the process, and returns its largest resident set."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def make_positions(berolina: str, count: int, folder: Path) -> Path:
    games, positions = folder / "chess.games", folder / "all.txt"
    selfplay = f"selfplay --variant chess --nodes 60 --games {count // 50}".split()
    subprocess.run([berolina, *selfplay, "--out", games], check=True)
    subprocess.run([berolina, "records", "convert", games, positions], check=True)
    return positions


def copy_lines(source: Path, count: int, target: Path) -> None:
    with source.open() as lines, target.open("w") as out:
        copied = sum(1 for line in itertools.islice(lines, count) if out.write(line))
    if copied < count:
        sys.exit(f"{source} has only {copied} positions, not {count}")


def shuffle_lines(source: Path, target: Path) -> None:
    """Holds only the lines' offsets: a child's peak memory is at least that of its parent."""
    with source.open("rb") as lines, target.open("wb") as out:
        starts = array.array("Q", itertools.accumulate(map(len, lines), initial=0))
        starts.pop()
        random.Random(1).shuffle(starts)
        for start in starts:
            lines.seek(start)
            out.write(lines.readline())


def run_peer(peer: str, positions: Path, count: int) -> Run:
    sources = positions.with_name("sources.csv")
    sources.write_text(f"{positions},0,0\n")
    process = subprocess.Popen([peer, sources], stdout=subprocess.PIPE, text=True)
    assert process.stdout
    for line in process.stdout:
        if speed := re.search(rf"Epoch {EPOCHS} \(([\d.]+) eps\)", line):
            process.terminate()
            return Run(float(speed[1]) * count, peak_bytes(process))
    sys.exit(f"{peer} ended before epoch {EPOCHS}")


def run_ours(berolina: str, positions: Path, threads: int) -> Run:
    """Every term is free. The time includes fitting K and every validation pass."""
    flags = f"--variant chess --weights material --epochs {EPOCHS} --patience 0"
    command = [berolina, "tune", str(positions), *flags.split(), "--json", "--force"]
    command += ["--threads", str(threads), "--out", str(positions.with_suffix(".toml"))]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output, peak = process.stdout.read(), peak_bytes(process)
    if process.returncode:
        sys.exit("berolina tune failed")
    fit = json.loads(output)
    speed = fit["positions"] * fit["epochs"] / fit["fit_seconds"]
    return Run(speed, peak, fit["load_seconds"] + fit["fit_seconds"])


def median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.gradients_per_second)[len(runs) // 2]


def show(name: str, run: Run, count: int) -> None:
    print(
        f"{name:12} {run.gradients_per_second / 1e6:6.1f}M position-gradients/s"
        f" {run.peak_bytes / 1e6:7.0f} MB ({run.peak_bytes / count:.0f} bytes a position)"
    )


def compare(args: argparse.Namespace, positions: Path) -> Run:
    """Runs the two tuners in turn, and returns our median run."""
    peers, runs = [], []
    for _ in range(args.repeats):
        peers.append(run_peer(args.peer, positions, args.positions))
        show("texel-tuner", peers[-1], args.positions)
        runs.append(run_ours(args.berolina, positions, args.threads))
        show("berolina", runs[-1], args.positions)
    ratio = median(runs).gradients_per_second / median(peers).gradients_per_second
    print(f"{positions.stem}, ratio of the median speeds: {ratio:.2f}")
    return median(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="texel-tuner's executable")
    parser.add_argument("--berolina", default="target/release/berolina")
    parser.add_argument("--data", type=Path, help="lines of `FEN [1.0]`; else self-play")
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-scaling", action="store_true", help="skip the tenfold run")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder, count = Path(name), args.positions
        once, tenfold = folder / "in-order.epd", folder / "tenfold.epd"
        copy_lines(args.data or make_positions(args.berolina, count, folder), count, once)
        shuffled = folder / "shuffled.epd"
        shuffle_lines(once, shuffled)

        compare(args, shuffled)
        ours = compare(args, once)
        if args.no_scaling:
            return

        with tenfold.open("wb") as out:
            for _ in range(10):
                with once.open("rb") as source:
                    shutil.copyfileobj(source, out)
        large = run_ours(args.berolina, tenfold, args.threads)
        show("tenfold", large, 10 * count)
        print(
            f"tenfold takes {large.seconds / ours.seconds:.1f} times the time"
            f" ({large.seconds:.1f} s against {ours.seconds:.1f} s)"
            f" and {large.peak_bytes / ours.peak_bytes:.1f} times the memory"
        )


if __name__ == "__main__":
    main()
