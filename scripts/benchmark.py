#!/usr/bin/env python3
"""Times every command of `berolina`, and the page's main requests, at two sizes.

The second size is ten times the first. It prints a table in Markdown, and fails if ten times the
work took over twelve times as long. The inputs are made first, from fixed seeds. Unix only.
The system counts the memory of this script as a floor for that of each command.
"""

import argparse
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

GROWTH = 10
WORST_GROWTH = 12
# Below this, a time says more about the machine than about the command.
NOISE_SECONDS = 0.05

GAMES = 5000
PLAYERS = 21
SELFPLAY = "selfplay --variant chess --weights network --games {n} --nodes 100 --out {n}.games"
TWO_ENGINES = "uci:{engine},name=a uci:{engine},name=b --nodes 1 --hash 1"

# The small size, its unit, and the command. `{n}` is the size, and `{tenth}` a tenth of it.
SIZED = [
    (200, "games", "selfplay --weights network --games {n} --nodes 200 --out {out}.games"),
    (100, "games", "train --generations 1 --games {n} --nodes 200 --out {out}"),
    (GAMES, "games", "tune {n}.games --out {out}.toml"),
    (GAMES, "games", "tune {n}.games --evaluator network --epochs 1 --out {out}.net"),
    (200, "games", "distill --games {n} --epochs 1 --out {out}"),
    (100, "games", "spsa --games {n} --nodes 200 --measure-pairs {tenth} --out {out}"),
    (10_000, "openings", "book --count {n} --out {out}.epd"),
    (100, "games", "match builtin network --games {n} --nodes 200 --out {out}"),
    (100, "games", f"match {TWO_ENGINES} --games {{n}} --out {{out}}"),
    (100_000, "lines", "match builtin material --games 2 --nodes 1 --book {n}.fen --out {out}"),
    (GAMES, "games", "records info {n}.games"),
    (GAMES, "games", "records info {n}.pgn"),
    (GAMES, "games", "records convert {n}.games {out}.pgn"),
    (GAMES, "games", "records convert {n}.pgn {out}.games"),
    (GAMES, "games", "records convert {n}.games {out}.txt"),
    (GAMES, "games", "records export {n}.games --out {out}.csv"),
    (GAMES, "games", "records merge {n}.games --out {out}.games"),
    (GAMES, "games", "records recover {n}.games --out {out}.games"),
    (GAMES, "games", "rate {n}.pgn"),
    (400, "games", "view {games}.games --games {n} --out {out}.html"),
    (GAMES, "games", "study --from {n}.games --out {out}"),
    (60, "games", "study --no-control --games {n} --nodes 200 --out {out}"),
    (200, "games", "handicap --games {n} --nodes 100 --out {out}"),
    (100, "games", "openings --games {n} --nodes 200 --plies 2 --out {out}"),
    (500_000, "nodes", "board --weights network --nodes {n}"),
]

# The commands that have no size to choose.
FIXED = [
    "endgame --men 4 --tables {out}",
    "endgame --men 4 --tables tables --verify",
    "endgame KRvKP --tables tables",
    "perft --depth 6",
    "bench",
    "plot builtin --out {out}.svg",
    "weights show builtin",
    "weights export builtin --format c",
    "rules",
    "preset",
    "completions bash",
]


@dataclass
class Cost:
    seconds: float
    megabytes: float | None = None


@dataclass
class Row:
    work: str
    size: str
    costs: list[Cost]

    def grows_too_fast(self) -> bool:
        small, large = self.costs[0].seconds, self.costs[-1].seconds
        return large > WORST_GROWTH * max(small, NOISE_SECONDS)

    def __str__(self) -> str:
        times = [f"{cost.seconds:.3g}" for cost in self.costs] + [""]
        memory = " and ".join(f"{it.megabytes:.0f}" for it in self.costs if it.megabytes)
        return f"| `{self.work}` | {self.size} | {times[0]} | {times[1]} | {memory} |"


@dataclass
class Bench:
    programs: Path
    folder: Path
    runs: int

    def command(self, template: str, size: int, out: Path) -> list[str]:
        values = {
            "n": size,
            "tenth": size // 10,
            "games": GAMES,
            "out": out,
            "engine": self.programs / "berolina-engine",
        }
        words = [word.format(**values) for word in shlex.split(template)]
        return [str(self.programs / "berolina"), *words]

    def run(self, template: str, size: int = 0) -> Cost:
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as errors:
            command = self.command(template, size, Path(scratch, "out"))
            started = time.perf_counter()
            child = subprocess.Popen(
                command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
            if status != 0:
                errors.seek(0)
                raise SystemExit(f"{shlex.join(command)} failed:\n{errors.read().decode()}")
        return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))

    def fastest(self, template: str, size: int = 0) -> Cost:
        return min((self.run(template, size) for _ in range(self.runs)), key=lambda it: it.seconds)

    def make_inputs(self) -> None:
        for size in (GAMES, GROWTH * GAMES):
            # Self-play and tables resume, so a folder that is given again costs little.
            self.run(SELFPLAY, size)
            self.run("records convert {n}.games self.pgn --force", size)
            name_players(self.folder / "self.pgn", self.folder / f"{size}.pgn")
        self.run("endgame --men 4 --tables tables")
        self.run("book --count 1000 --out book.fen --force")
        lines = (self.folder / "book.fen").read_text()
        for size in (100_000, 1_000_000):
            with (self.folder / f"{size}.fen").open("w") as book:
                book.writelines(lines for _ in range(size // 1000))

    def commands(self, only: str) -> Iterator[Row]:
        for size, unit, template in SIZED:
            if re.search(only, template):
                costs = [self.fastest(template, it) for it in (size, GROWTH * size)]
                yield Row(shown(template), f"{size:,} {unit}", costs)
        for template in FIXED:
            if re.search(only, template):
                yield Row(shown(template), "", [self.run(template)])

    def requests(self) -> Iterator[Row]:
        command = self.command("serve --port 0 --json --variant chess", 0, self.folder)
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = json.loads(server.stdout.readline())["address"].rstrip("/")
                yield from page_rows(address, self.folder / f"{GAMES}.pgn")
            finally:
                server.terminate()


def name_players(source: Path, named: Path) -> None:
    """Shares the games of self-play among some players, so that they can be rated."""
    names = (f'"player {number % PLAYERS}"' for number in itertools.count())
    with source.open() as lines, named.open("w") as out:
        for line in lines:
            is_player = line.startswith(("[White ", "[Black "))
            out.write(line.replace('"?"', next(names)) if is_player else line)


def shown(template: str) -> str:
    """The command without its outputs and its players' paths."""
    template = template.replace(TWO_ENGINES, "uci:A uci:B --nodes 1")
    names = {"n": "N", "tenth": "N/10", "games": "FILE", "out": "OUT"}
    return template.format(**names).removesuffix(" --out OUT")


def ask(address: str, body: bytes | None = None) -> tuple[bytes, Cost]:
    """The answer of the server, and the fastest of five times."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(address, body, {"Content-Type": "application/json"})
    times = []
    for _ in range(5):
        started = time.perf_counter()
        with direct.open(request) as response:
            answer = response.read()
        times.append(time.perf_counter() - started)
    return answer, Cost(min(times))


def page_rows(address: str, pgn: Path) -> Iterator[Row]:
    answer, cost = ask(f"{address}/api/setup")
    yield Row("GET /api/setup", "", [cost])
    setup = json.loads(answer)

    with pgn.open("rb") as file:
        games = [b"[Event " + game for game in file.read(1 << 21).split(b"[Event ")[1:]]
    query = urllib.parse.quote(json.dumps({"variant": setup["variant"], "index": 0}))
    imports = [ask(f"{address}/api/import?{query}", b"".join(games[:n])) for n in (30, 300)]
    yield Row("POST /api/import", "30 games", [cost for _, cost in imports])

    long_game = next(game for game in games if b" 60. " in game)
    tree = json.loads(ask(f"{address}/api/import?{query}", long_game)[0])["game"]
    yield Row("POST /api/export", "", [ask(f"{address}/api/export", json.dumps(tree).encode())[1]])

    moves = [branch["step"]["uci"] for branch in tree["moves"]]
    lines = [
        {"variant": setup["variant"], "fen": setup["start"], "moves": moves[:plies]}
        for plies in (10, 100)
    ]
    for name, bodies in {
        "position": lines,
        "steps": lines,
        "insight": lines,
        "move": [{"game": line, "level": 4, "seed": 1} for line in lines],
    }.items():
        costs = [ask(f"{address}/api/{name}", json.dumps(body).encode())[1] for body in bodies]
        yield Row(f"POST /api/{name}", "10 plies", costs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder of berolina and berolina-engine")
    parser.add_argument("--only", default="", help="time the commands that this regex finds")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for next time")
    parser.add_argument("--runs", type=int, default=1, help="take the fastest of so many")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.bin_dir.resolve(), args.inputs or Path(scratch), args.runs)
        bench.folder.mkdir(parents=True, exist_ok=True)
        bench.make_inputs()
        print("| work | N | seconds for N | for 10 N | peak MB |\n|---|---|---|---|---|")
        requests = bench.requests() if re.search(args.only, "serve") else iter([])
        rows = []
        for row in itertools.chain(bench.commands(args.only), requests):
            print(row, flush=True)
            rows.append(row)
    if slow := [row.work for row in rows if row.grows_too_fast()]:
        raise SystemExit(f"these took over {WORST_GROWTH} times as long: {'; '.join(slow)}")


if __name__ == "__main__":
    main()
