#!/usr/bin/env python3
"""Measures what each family of evaluation terms is worth in Berolina, at equal nodes.

Every set of weights is fitted to the same games from piece values alone: one with all terms, and
one with each family held at zero, so that the others can make up for it. The full set then plays
each of the rest. The same command resumes.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

PAWN_STRUCTURE = ["pawn_shape", "passers", "king_shelter"]
OTHERS = ["squares", "mobility", "king_attack", "threats", "pieces", "tempo"]
ABLATIONS = {"pawn_structure": ",".join(PAWN_STRUCTURE)} | {
    family: family for family in PAWN_STRUCTURE + OTHERS
}


def lead(elo: float, low: float | None, high: float | None) -> str:
    ends = ("unbounded" if end is None else f"{end:+.0f}" for end in (low, high))
    return f"{elo:+.0f} ({' to '.join(ends)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berolina", type=Path)
    parser.add_argument("--training-games", type=int, default=8000)
    parser.add_argument("--games", type=int, default=2000, help="in each match")
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=list(ABLATIONS), default=list(ABLATIONS))
    parser.add_argument("--out", type=Path, default=Path("runs/ablation"))
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    games, nodes = args.out / "training.games", f"--nodes={args.nodes}"

    def run(*words: str | Path) -> dict[str, Any]:
        return dict(
            json.loads(subprocess.check_output([args.berolina.resolve(), *words, "--json"]))
        )

    def fit(name: str, *flags: str) -> Path:
        weights: Path = args.out / f"{name}.toml"
        if not weights.exists():
            run("tune", games, "--weights=material", *flags, "--out", weights)
        return weights

    run(
        "selfplay",
        f"--games={args.training_games}",
        nodes,
        "--seed=2",
        "--max-imbalance=400",
        "--out",
        games,
    )
    full = fit("full")
    print("| without | Elo lost | wins, draws, losses of the full set |\n|---|---|---|")
    for name in args.only:
        reduced = fit(name, f"--zero={ABLATIONS[name]}")
        found = run(
            "match",
            full,
            reduced,
            f"--games={args.games}",
            nodes,
            "--seed=3",
            "--out",
            args.out / name,
        )
        elo, score = (
            lead(found["elo"], *found["elo_interval"]),
            [found[key] for key in ("wins", "draws", "losses")],
        )
        print(f"| `{name}` | {elo} | {', '.join(map(str, score))} |", flush=True)


if __name__ == "__main__":
    main()
