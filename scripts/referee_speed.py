#!/usr/bin/env python3
"""Compares the games a second that `berolina match`, fastchess and cutechess-cli referee.

All run berolina-engine at one node a move, in orthodox chess from the same book, and write a PGN.
The time is each whole command's, and they take turns so that a drifting machine slows all alike.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path | int]


@dataclass
class Match:
    programs: Path
    book: Path
    games: int
    concurrency: int

    def command(self, referee: Path, out: Path) -> Command:
        """What makes a referee play the match, and write `out/games.pgn`."""
        engine, pgn = self.programs / "berolina-engine", out / "games.pgn"
        if referee.stem == "berolina":
            return [
                referee, "match", f"uci:{engine}", f"uci:{engine}", "--variant", "chess",
                "--nodes", 1, "--hash", 1, "--games", self.games, "--book", self.book,
                "--threads", self.concurrency, "--out", out,
            ]  # fmt: skip
        is_fastchess = "fastchess" in referee.name
        return [
            referee, "-engine", "name=a", "-engine", "name=b", "-each", f"cmd={engine}",
            "proto=uci", "nodes=1", "option.Hash=1", "option.UCI_Variant=chess",
            *([] if is_fastchess else ["tc=inf"]), "-games", 2, "-rounds", self.games // 2,
            "-repeat", "-openings", f"file={self.book}", "format=epd",
            "-concurrency", self.concurrency, "-pgnout", f"file={pgn}" if is_fastchess else pgn,
        ]  # fmt: skip


def run(command: Command, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run([str(word) for word in command], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def describe(pgn: Path, games: int, seconds: list[float]) -> str:
    text = pgn.read_text(encoding="utf-8")
    plies = [int(count) for count in re.findall(r'\[PlyCount "(\d+)"', text)]
    odd = len(re.findall(r'\[Termination "(?!normal)', text))
    if len(plies) != games:
        raise SystemExit(f"{pgn} has {len(plies)} of {games} games")
    return (
        f"{games / statistics.median(seconds):.1f} games/s ({games / max(seconds):.1f} to "
        f"{games / min(seconds):.1f}), {statistics.mean(plies):.1f} plies a game, {odd} forfeits"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("peers", type=Path, nargs="+", help="fastchess, cutechess-cli, or both")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    programs = args.bin_dir.resolve()
    ours = programs / "berolina"
    times: dict[Path, list[float]] = {it.resolve(): [] for it in [ours, *args.peers]}

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        match = Match(programs, folder / "book.epd", args.games, args.concurrency)
        openings: Command = ["--variant", "chess", "--count", args.games // 2]
        run([ours, "book", *openings, "--out", match.book], folder)
        for number in range(args.runs):
            for referee, seconds in times.items():
                out = folder / f"{referee.name}-{number}"
                out.mkdir()
                seconds.append(run(match.command(referee, out), folder))
        for referee, seconds in times.items():
            ratio = statistics.median(seconds) / statistics.median(times[ours.resolve()])
            figures = describe(folder / f"{referee.name}-0/games.pgn", args.games, seconds)
            print(f"{referee.name}: {figures}, {ratio:.2f} times our time")


if __name__ == "__main__":
    main()
