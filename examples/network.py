#!/usr/bin/env python3
"""Evaluates positions with a standalone network: network.py FILE.net < FENS

It prints each evaluation in centipawns for the side to move. With two pawns, White has the first.
docs/network.md describes the file and the arithmetic.
"""

import struct
import sys
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path

KINDS = "pnbrqk"
SECOND_PAWN = 6


def signed_leb128(data: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value - (1 << shift if byte & 64 else 0)
            value = shift = 0


class Network:
    def __init__(self, data: bytes) -> None:
        magic, version, length = struct.unpack_from("<8sII", data)
        if (
            magic != b"BEROLNET"
            or version > 2
            or zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]
        ):
            raise ValueError("this is no sound network of format 1 or 2")
        header = tomllib.loads(data[16 : 16 + length].decode())
        if struct.unpack_from("<I", data, 16 + length) != (0,):
            raise ValueError("this network has a linear base; train one with --standalone")
        self.two_pawns = len(header["pawns"]) == 2
        self.inputs = 896 if self.two_pawns else 768
        self.king_buckets: list[int] = header.get("king_buckets", [0] * 32)
        self.bias_row = self.inputs * (max(self.king_buckets) + 1)
        matrix, hidden = data[20 + length : -4], header["hidden"]
        if version == 1:
            values = [value for (value,) in struct.iter_unpack("<h", matrix)]
        else:
            values = list(signed_leb128(matrix))
        self.rows = [values[first : first + hidden] for first in range(0, len(values), hidden)]

    def neurons(self, men: list[tuple[str, int, int]], is_white: bool) -> list[int]:
        """One side's activations. Each man is a letter, a file and a rank."""
        _, king_file, king_rank = next(man for man in men if man[0] == ("K" if is_white else "k"))
        mirror, flip = (7 if king_file > 3 else 0), (0 if is_white else 7)
        first = self.inputs * self.king_buckets[4 * (king_rank ^ flip) + (king_file ^ mirror)]
        rows = [self.rows[self.bias_row]]
        for letter, file, rank in men:
            kind = SECOND_PAWN if letter == "p" and self.two_pawns else KINDS.index(letter.lower())
            is_enemy = letter.isupper() != is_white
            square = 8 * (rank ^ flip) + (file ^ mirror)
            rows.append(self.rows[first + 128 * kind + 64 * is_enemy + square])
        return [min(max(sum(column), 0), 255) ** 2 for column in zip(*rows, strict=True)]

    def evaluate(self, fen: str) -> int:
        board, turn = fen.split()[:2]
        squares = "".join("." * int(it) if it.isdigit() else it for it in board.replace("/", ""))
        men = [(letter, at % 8, 7 - at // 8) for at, letter in enumerate(squares) if letter != "."]
        output = self.bias_row + 1 + 2 * ((len(men) - 1) // 4)
        total = 0
        for row, is_white in [(output, turn == "w"), (output + 1, turn != "w")]:
            pairs = zip(self.neurons(men, is_white), self.rows[row], strict=True)
            total += sum(neuron * weight for neuron, weight in pairs)
        centipawns = min(abs(total) * 217 // (255 * 255 * 128), 25_000)
        return centipawns if total >= 0 else -centipawns


if __name__ == "__main__":
    network = Network(Path(sys.argv[1]).read_bytes())
    for line in sys.stdin:
        print(network.evaluate(line))
