#!/usr/bin/env python3
"""Runs the commands in the manual's code blocks: manual.py PROGRAMS PAGE...

Each page's commands run in order in a folder of their own, and each must succeed. The tables
below are all that is changed: sizes shrink, placeholders get values, and our engine stands in for
other people's. Commands of other programs, such as xboard and sbatch, are left out.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# How the commands that are run begin.
OURS = r"(berolina|berolina-engine|rustc|cp examples|printf .*\| \./)[ \w/]"

# A pattern, and its replacement.
SUBSTITUTIONS = [
    (r"^cargo run --release --|^target/release/berolina(?= )", "berolina"),
    (r"--(fresh-)?games \w+", r"--\1games 8"),
    (r"--(tc|nodes|move-time) [\w.+]+", "--nodes 30"),
    (r"--time \w+", "--time 5s"),
    (r"\bnodes=\d+", "nodes=30"),
    (r"--men 4", "--men 3"),
    (r"\bKRvKP\b", "KPvK"),
    (r"--fen '3Q4/3K4/8/8/8/8/3pk3/8", "--fen '3Q4/3K4/8/8/8/8/4k3/8"),
    (r"(--shard \d)/64", r"\1/1"),
    (r"(selfplay .*--games) 8", r"\1 40"),
    (r"^rustc (.*)-O ", r"rustc \1"),
    (r"(uci|xboard):(?!\./(first|second)\b)[\w./-]+", r"\1:berolina-engine"),
    (r"(\w+:berolina-engine)( \1) ", r"\1,name=one\2,name=two "),
    (r"\bMargin\b", "reduction_base"),
    (r"\bReduction\b", "reduction_slope"),
    (r"> ~/\S+", "> home-file"),
    (r"\bVARIANT\b", "berolina"),
    (r"\bWEIGHTS\b", "builtin"),
    (r"\bFEN\b", "'rnbqkbnr/p1pppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'"),
]

# Commands that no setting makes quick. Their arguments are only parsed.
PARSED = r"--atlas"

# Flags that a command gets if it has none of that name.
SIZES = {"match": "--games 8 --nodes 30", "serve": "--port 0"}

# A job's default preset, and the keys that are laid over whichever preset it uses.
TRAINING: dict[str, Any] = {
    "generations": 1,
    "selfplay": {"games": 60, "nodes": 30},
    "tune": {"epochs": 3},
    "test": {"pairs": 100, "nodes": 1},
    "measure": {"pairs": 10, "nodes": 1, "resamples": 0},
}
NETWORK = {"first_generation": 1, "fit": {"hidden": 32, "epochs": 1, "validation": 0.1}}
ADAPTATION = {"adaptation": {"games": [60], "nodes": 30, "test_nodes": 1}}
SEARCH = {"games": 8, "nodes": 30, "batch": 8, "openings": {"depth": 1}} | ADAPTATION
EXPERIMENTS = ["odds", "doubling", "first_moves", "extra_moves", "replication"]
STUDY = {
    "budgets": [{"nodes": 30, "games": 4}],
    "primary_nodes": 30,
    "variant_budgets": None,
    "openings": {"depth": 1},
    "training": TRAINING,
} | {name: {"games": 0 if "moves" in name else 2, "nodes": None} for name in EXPERIMENTS}
CONFIGS: dict[str, tuple[str, dict[str, Any]]] = {
    "train": ("quick", TRAINING),
    "train-network": ("quick", TRAINING | {"network": NETWORK}),
    "distill": ("default", {"games": 8, "nodes": 30, "epochs": 1, "teacher_games": [20]}),
    "spsa": ("default", {"games": 8, "nodes": 30, "measure_pairs": 2}),
    "study": ("preview", STUDY | ADAPTATION),
    "handicap": ("default", SEARCH),
    "openings": ("default", SEARCH | {"replies": {"nodes": 30}}),
}

# A file that a page takes for granted, and how to make it.
GIVEN = {
    "my-pawn.toml": "berolina preset pawn-graz > my-pawn.toml",
    "a.games": "berolina selfplay --games 60 --nodes 30 --out a.games",
    "b.pgn": "berolina selfplay --games 9 --nodes 20 --out b.games && "
    "berolina records convert b.games b.pgn",
    "--tables tables": "berolina endgame --men 3 --tables tables",
}


def commands(page: Path) -> Iterator[tuple[int, str]]:
    """The lines of a page's indented and `sh` blocks with their numbers, without comments."""
    fence, pending = None, ""
    for number, line in enumerate(page.read_text().splitlines(), 1):
        if line.startswith("```"):
            fence = line[3:] if fence is None else None
        elif fence == "sh" or (fence is None and line.startswith("    ")):
            pending += re.sub(r"\s+# .*", "", line).strip()
            if pending.endswith("\\"):
                pending = pending[:-1]
            else:
                yield number, pending
                pending = ""


def overlaid(table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A table with other values for some keys. `None` removes a key."""
    merged = dict(table)
    for key, value in changes.items():
        merged[key] = overlaid(table.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in merged.items() if value is not None}


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def with_small_config(command: str, job: str, folder: Path) -> str:
    """The command with a small copy of its preset or config in place of that."""
    default, small = CONFIGS[job]
    given = re.search(r" --config (\S+)", command)
    name = given[1] if given else default
    source = folder / name if name.endswith(".toml") else ROOT / f"configs/{job}-{name}.toml"
    table = overlaid(tomllib.loads(source.read_text()), small)
    copy = folder / f"small-{source.name}"
    copy.write_text("".join(f"{key} = {toml(value)}\n" for key, value in table.items()))
    return f"{command.replace(given[0], '') if given else command} --config {copy.name}"


def scaled(command: str, folder: Path) -> str:
    job = command.split()[1] if command.startswith("berolina ") else ""
    if re.search(PARSED, command):
        return f"{command} --help"
    if job == "match" and not re.search(r"--(games|sprt|config)\b", command):
        return command  # It has no length, and must fail as it would for a reader.
    for flag, value in re.findall(r"(\S+) (\S+)", SIZES.get(job, "")):
        command += "" if flag in command else f" {flag} {value}"
    job += "-network" if job == "train" and "--evaluator network" in command else ""
    plays = not re.search(r" --(report|from)\b", command)
    return with_small_config(command, job, folder) if job in CONFIGS and plays else command


def run(command: str, folder: Path) -> str | None:
    """Runs a command, and returns its output if it fails. A server only has to start."""
    serves = command.startswith("berolina serve")
    shell = ["bash", "-o", "pipefail", "-c", f"exec {command} 2>errors" if serves else command]
    with subprocess.Popen(
        shell, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        if serves:
            address = process.stdout.readline()
            process.terminate()
            return None if address.startswith("http://") else (folder / "errors").read_text()
        output = process.stdout.read()
    return output if process.returncode else None


def check(page: Path, folder: Path) -> tuple[int, int]:
    """How many of a page's commands were run, and how many failed."""
    for name in ["configs", "data", "examples"]:
        (folder / name).symlink_to(ROOT / name)
    count = failures = 0
    for number, command in commands(page):
        for pattern, replacement in SUBSTITUTIONS:
            command = re.sub(pattern, replacement, command)
        if not re.match(OURS, command):
            continue
        for text, recipe in GIVEN.items():
            is_read = f" {text}" in command and f"--out {text}" not in command
            if is_read and not (folder / text.split()[-1]).exists():
                command_output = run(recipe, folder)
                assert command_output is None, command_output
        command = scaled(command, folder)
        count += 1
        if (output := run(command, folder)) is not None:
            failures += 1
            print(f"{page}:{number}: {command}\n{output[-1000:]}", file=sys.stderr)
    return count, failures


def main() -> int:
    programs, *pages = map(Path, sys.argv[1:])
    os.environ["PATH"] = f"{programs.resolve()}{os.pathsep}{os.environ['PATH']}"
    total = failures = 0
    for page in pages:
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            count, failed = check(page, Path(folder))
        total, failures = total + count, failures + failed
        if count:
            print(f"manual: {page}: {count - failed} of {count}, {time.monotonic() - start:.0f} s")
    return 1 if failures or not total else 0


if __name__ == "__main__":
    sys.exit(main())
