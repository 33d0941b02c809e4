#!/usr/bin/env python3
"""Compares the orthodox tables with Syzygy's on random positions of each ending.

Our side answers through `cargo run --example probe`, and Syzygy's through python-chess. Either side
may have the stronger men. In KPvKP, every other position follows a double step, so that en passant
is tried.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.syzygy


def random_boards(ending: str, rng: random.Random) -> Iterator[chess.Board]:
    """Legal positions, for ever. The same board is yielded each time, set up anew."""
    white, black = ending.split("v")
    board = chess.Board(None)
    while True:
        letters = white + black.lower()
        letters = letters.swapcase() if rng.random() < 0.5 else letters
        squares = rng.sample(chess.SQUARES, len(letters))
        board.clear()
        for letter in letters:
            board.set_piece_at(squares.pop(), chess.Piece.from_symbol(letter))
        board.turn = rng.random() < 0.5
        if not board.pawns & chess.BB_BACKRANKS and not board.was_into_check():
            yield board


def after_double_steps(ending: str, rng: random.Random) -> Iterator[chess.Board]:
    for board in random_boards(ending, rng):
        for move in board.generate_legal_moves(from_mask=board.pawns):
            if abs(move.to_square - move.from_square) == 16:
                board.push(move)
                yield board
                break


def compare(ending: str, args: argparse.Namespace, syzygy: chess.syzygy.Tablebase) -> int:
    """Prints the ending's tally, and returns the number of disagreements."""
    rng = random.Random(f"{args.seed} {ending}")
    sources = [random_boards(ending, rng)]
    if ending == "KPvKP":
        sources.append(after_double_steps(ending, rng))
    fens, expected = [], []
    for number in range(args.positions):
        board = next(sources[number % len(sources)])
        fens.append(board.fen())
        # A win that the fifty-move rule spoils would be 1 here, and count as a disagreement.
        expected.append({2: "win", 0: "draw", -2: "loss"}.get(syzygy.probe_wdl(board)))
    command = [args.probe.resolve(), args.tables, "chess"]
    ours = subprocess.run(
        command, input="\n".join(fens), stdout=subprocess.PIPE, text=True, check=True
    )
    found = [line.split()[0] for line in ours.stdout.splitlines()]
    wrong = [fen for number, fen in enumerate(fens) if found[number] != expected[number]]
    passing = sum(fen.split()[3] != "-" for fen in fens)
    print(
        f"{ending}: {len(wrong)} of {len(fens)} differ ({passing} with en passant)",
        *wrong[:3],
        flush=True,
    )
    return len(wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", type=Path, help="the example `probe` of berolina-endings")
    parser.add_argument("tables", type=Path, help="our tables, for the variant chess")
    parser.add_argument("syzygy", type=Path, help="the folder of Syzygy's .rtbw files")
    parser.add_argument("--positions", type=int, default=100_000, help="for each ending")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    endings = list(chess.syzygy.tablenames(piece_count=4))
    with chess.syzygy.open_tablebase(str(args.syzygy)) as syzygy:
        wrong = sum(compare(ending, args, syzygy) for ending in endings)
    print(f"{wrong} of {len(endings) * args.positions} positions in {len(endings)} endings differ")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
