#!/usr/bin/env python3
"""Replays a PGN written by `berolina match` under pyffish, an independent judge of the rules.

Checks that every move is legal and that every game ends where and why its tags say.
Needs `pip install pyffish`. Handles the variants that Fairy-Stockfish knows: berolina and chess.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyffish

BOARD_ENDINGS = {
    "checkmate",
    "stalemate",
    "threefold repetition",
    "fifty moves",
    "insufficient material",
}


class Disagreement(Exception):
    """pyffish does not accept a game."""


def read_games(path: Path) -> Iterator[tuple[dict[str, str], list[str]]]:
    for text in re.split(r"\n\n(?=\[)", path.read_text(encoding="utf-8").strip()):
        head, _, body = text.partition("\n\n")
        words = re.sub(r"\{[^}]*\}|\d+\.+", " ", body).split()
        yield dict(re.findall(r'\[(\w+) "(.*)"\]', head)), words[:-1]


def find_move(variant: str, fen: str, legal: list[str], san: str) -> str:
    san = san.rstrip("+#")
    if whole_origin := re.fullmatch(r"([a-h][1-8])x?([a-h][1-8])=?([QRBN]?)", san):
        fitting = [move for move in legal if move == "".join(whole_origin.groups()).lower()]
    else:
        near = [move for move in legal if move[2:4] in san or san.startswith("O")]
        fitting = [move for move in near if pyffish.get_san(variant, fen, move).rstrip("+#") == san]
    if len(fitting) != 1:
        raise Disagreement(f"{san} is not legal in {fen}")
    return fitting[0]


def board_ending(variant: str, fen: str, legal: list[str], occurrences: int) -> str | None:
    if not legal:
        return "checkmate" if pyffish.gives_check(variant, fen, []) else "stalemate"
    if all(pyffish.has_insufficient_material(variant, fen, [])):
        return "insufficient material"
    if int(fen.split()[4]) >= 100:
        return "fifty moves"
    return "threefold repetition" if occurrences >= 3 else None


def replay(tags: dict[str, str], moves: list[str]) -> None:
    variant = tags.get("Variant", "chess")
    fen = tags.get("FEN") or pyffish.start_fen(variant)
    seen: Counter[tuple[str, ...]] = Counter()
    for san in [*moves, None]:
        legal = sorted(pyffish.legal_moves(variant, fen, []))
        # The legal moves stand in for the en passant field, which counts only if it can be used.
        position = (*fen.split()[:3], *legal)
        seen[position] += 1
        ending = board_ending(variant, fen, legal, seen[position])
        if san is not None:
            if ending:
                raise Disagreement(f"play goes on after {ending} in {fen}")
            fen = pyffish.get_fen(variant, fen, [find_move(variant, fen, legal, san)])

    if ending != (tags["EndReason"] if tags["EndReason"] in BOARD_ENDINGS else None):
        raise Disagreement(f"the tags say {tags['EndReason']}, and the board {ending}")
    mated = "0-1" if fen.split()[1] == "w" else "1-0"
    if ending and tags["Result"] != (mated if ending == "checkmate" else "1/2-1/2"):
        raise Disagreement(f"{ending} is scored {tags['Result']}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    games = plies = refused = 0
    for tags, moves in read_games(parser.parse_args().pgn):
        games, plies = games + 1, plies + len(moves)
        try:
            replay(tags, moves)
        except Disagreement as cause:
            refused += 1
            print(f"game {games}: {cause}")
    print(f"pyffish accepts {games - refused} of {games} games ({plies} plies)")
    return 1 if refused else 0


if __name__ == "__main__":
    sys.exit(main())
