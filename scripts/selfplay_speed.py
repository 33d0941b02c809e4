#!/usr/bin/env python3
"""Measures how much of a UCI engine's own speed is left in `berolina selfplay`.

The games are played once with a log, to learn the commands that the engine gets. Then two runs take
turns: self-play on one thread, and the engine alone, reading those commands from a file. The second
has no referee and never waits, and it searches the same nodes. It suits an engine that finishes a
search before it starts the next, as those derived from Stockfish do.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def timed(command: list[str], commands: Path | None = None) -> tuple[float, str]:
    text = commands.read_text(encoding="utf-8") if commands else ""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = time.perf_counter()
        subprocess.run(command, input=text, text=True, stdout=output, check=True)
        seconds = time.perf_counter() - started
        output.seek(0)
        return seconds, output.read()


def nodes_searched(answers: str) -> int:
    searches = (re.findall(r" nodes (\d+)", part) for part in answers.split("bestmove"))
    return sum(int(counts[-1]) for counts in searches if counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berolina")
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    play = [args.berolina, "selfplay", "--engine", f"uci:{args.engine}", "--threads", "1", "--json"]
    play += ["--games", str(args.games), "--nodes", str(args.nodes)]

    with tempfile.TemporaryDirectory() as scratch:
        log, commands = Path(scratch, "traffic.log"), Path(scratch, "commands")
        timed([*play, "--out", f"{scratch}/logged.games", "--log", str(log)])
        sent = re.findall(r"\] < (.*)", log.read_text(encoding="utf-8"))
        # A new game makes the engine finish its last search before it quits.
        sent = [line for line in sent if line != "quit"] + ["ucinewgame", "quit"]
        commands.write_text("\n".join(sent) + "\n", encoding="utf-8")
        shares = []
        for number in range(args.runs):
            seconds, summary = timed([*play, "--out", f"{scratch}/{number}.games"])
            refereed = json.loads(summary)["nodes"] / seconds
            seconds, answers = timed([args.engine], commands)
            alone = nodes_searched(answers) / seconds
            print(f"in self-play {refereed:.0f} nodes/s, alone {alone:.0f}")
            shares.append(refereed / alone)
    low, middle, high = min(shares), statistics.median(shares), max(shares)
    print(f"share of its own speed: {middle:.1%} (median of {args.runs}; {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
