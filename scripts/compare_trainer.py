#!/usr/bin/env python3
"""Compare `berolina tune --evaluator network` with the same network in PyTorch.

It prints the positions fitted a second by each, on one thread and on --threads, and how our time
grows with ten times the positions. PyTorch gets its positions as ready tensors, has no factorized
inputs to sum, and is credited with the faster of a sparse and a dense first layer. Use an idle
machine. It needs the packages torch and numpy.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

BATCH = 8192
INPUTS = 768
BUCKETS = 8
CENTIPAWNS_PER_UNIT = 217
WARM_UP_BATCHES = 2
TIMED_BATCHES = 10


@dataclass
class Batch:
    # The inputs of the side to move and then of the other, as nn.EmbeddingBag takes them.
    inputs: Tensor
    offsets: Tensor
    # Which of the 2 * BATCH views each input belongs to.
    views: Tensor
    buckets: Tensor
    targets: Tensor


def inputs_of(placement: str, white: bool) -> list[int]:
    """One side's inputs, as docs/network.md defines them."""
    squares = "".join("." * int(c) if c.isdigit() else c for c in placement if c != "/")
    mirror = 7 if squares.index("K" if white else "k") % 8 >= 4 else 0
    flip = (56 if white else 0) | mirror
    return [
        128 * "pnbrqk".index(man.lower()) + 64 * (man.isupper() != white) + (square ^ flip)
        for square, man in enumerate(squares)
        if man != "."
    ]


def make_batch(lines: Iterable[str]) -> Batch:
    ours, theirs, targets = [], [], []
    for line in lines:
        fen, score, _ = line.split("|")
        placement, turn = fen.split()[:2]
        ours.append(inputs_of(placement, turn == "w"))
        theirs.append(inputs_of(placement, turn != "w"))
        targets.append(float(score) * (1 if turn == "w" else -1) / CENTIPAWNS_PER_UNIT)
    men = torch.tensor([len(view) for view in ours + theirs])
    return Batch(
        inputs=torch.tensor(list(itertools.chain(*ours, *theirs))),
        offsets=men.cumsum(0) - men,
        views=torch.repeat_interleave(men),
        buckets=(men[: len(ours), None] - 1) // 4,
        targets=torch.sigmoid(torch.tensor(targets)),
    )


class Network:
    def __init__(self, hidden: int, dense: bool) -> None:
        self.dense = dense
        self.first = nn.EmbeddingBag(INPUTS, hidden, mode="sum")
        nn.init.uniform_(self.first.weight, -0.03, 0.03)
        self.bias = nn.Parameter(torch.full((hidden,), 0.1))
        self.output = nn.Linear(2 * hidden, BUCKETS, bias=False)
        self.parameters = [self.first.weight, self.bias, self.output.weight]

    def __call__(self, batch: Batch) -> Tensor:
        if self.dense:
            ones = torch.zeros(2 * BATCH, INPUTS)
            ones[batch.views, batch.inputs] = 1
            sums = ones @ self.first.weight
        else:
            sums = self.first(batch.inputs, batch.offsets)
        active = (sums + self.bias).clamp(0, 1).square()
        outputs: Tensor = self.output(torch.cat(active.chunk(2), dim=1))
        return outputs.gather(1, batch.buckets).squeeze(1)


def pytorch_rate(batches: list[Batch], hidden: int, dense: bool, threads: int) -> float:
    torch.set_num_threads(threads)
    network = Network(hidden, dense)
    optimizer = torch.optim.AdamW(network.parameters, lr=0.003, fused=True)
    start = 0.0
    for index, batch in enumerate(batches):
        if index == WARM_UP_BATCHES:
            start = time.perf_counter()
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(torch.sigmoid(network(batch)), batch.targets)
        torch.autograd.backward(loss)
        optimizer.step()
    return BATCH * TIMED_BATCHES / (time.perf_counter() - start)


def our_fit(berolina: str, data: Path, hidden: int, threads: int) -> dict[str, float]:
    flags = f"--evaluator network --standalone --hidden {hidden} --epochs 2 --threads {threads}"
    with tempfile.TemporaryDirectory() as folder:
        command = [berolina, "tune", str(data), *flags.split(), "--out", f"{folder}/out.net"]
        done = subprocess.run([*command, "--json"], check=True, capture_output=True)
    fit: dict[str, float] = json.loads(done.stdout)
    return fit


def first_batches(berolina: str, data: Path) -> list[Batch]:
    command = [berolina, "records", "export", str(data), "--rows", "positions"]
    count = BATCH * (WARM_UP_BATCHES + TIMED_BATCHES)
    with subprocess.Popen([*command, "--format", "bullet"], stdout=subprocess.PIPE) as export:
        assert export.stdout
        lines = [line.decode() for line in itertools.islice(export.stdout, count)]
    if len(lines) < count:
        sys.exit(f"{data} has only {len(lines)} quiet positions, not {count}")
    step = count // BATCH
    return [make_batch(lines[first::step]) for first in range(step)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berolina", help="the program")
    parser.add_argument("data", type=Path, help="games of a variant with one pawn")
    parser.add_argument("--tenth", type=Path, help="about a tenth as many games")
    parser.add_argument("--hidden", type=int, default=128)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()

    batches = first_batches(args.berolina, args.data)
    print("threads  ours/s  PyTorch sparse/s  PyTorch dense/s  ratio")
    rates = []
    for threads in (1, args.threads):
        fit = our_fit(args.berolina, args.data, args.hidden, threads)
        rates.append(fit["positions"] * fit["epochs"] / fit["fit_seconds"])
        sparse, dense = (pytorch_rate(batches, args.hidden, d, threads) for d in (False, True))
        ratio = rates[-1] / max(sparse, dense)
        print(f"{threads:7}  {rates[-1]:.0f}  {sparse:16.0f}  {dense:15.0f}  {ratio:5.1f}")
    print(f"{args.threads} threads against one: {rates[1] / rates[0]:.2f} times")
    if args.tenth:
        small = our_fit(args.berolina, args.tenth, args.hidden, args.threads)
        whole, part = (each["load_seconds"] + each["fit_seconds"] for each in (fit, small))
        growth = fit["positions"] / small["positions"]
        print(f"{growth:.1f} times the positions took {whole / part:.1f} times as long")


if __name__ == "__main__":
    main()
