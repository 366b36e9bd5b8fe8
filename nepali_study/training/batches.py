"""Batches of labelled sequences, with little padding."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

_POOL = 50  # batches whose sequences are sorted by length together
_EVAL_TOKENS = 4096  # in one forward pass


def padded(rows: Sequence[Tensor], value: int, window: int) -> Tensor:
    table = torch.nn.utils.rnn.pad_sequence(list(rows), True, value)
    # Each new width costs kernels and memory of its own, so keep the widths few.
    return torch.nn.functional.pad(table, (0, min(-table.shape[1] % 8, window - table.shape[1])), value=value)


def epoch(lengths: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Batches in a random order, each of sequences of like length."""
    # A small data set gets small pools, or every epoch would have the same batches.
    pool = size * min(_POOL, len(lengths) // (8 * size) + 1)
    pools = np.split(random.permutation(len(lengths)), range(pool, len(lengths), pool))
    rows = np.concatenate([each[np.argsort(lengths[each], kind="stable")] for each in pools])
    batches = np.split(rows, range(size, len(rows), size))
    return [batches[number] for number in random.permutation(len(batches))]


def schedule(lengths: np.ndarray, size: int, seed: int) -> tuple[int, Callable[[int], np.ndarray]]:
    """The steps in an epoch, and a function that gives each step's rows."""
    steps = -(-len(lengths) // size)
    order = lru_cache(1)(lambda number: epoch(lengths, size, np.random.default_rng([seed, number, 3])))
    return steps, lambda step: order(step // steps)[step % steps]


def by_length(lengths: np.ndarray) -> list[np.ndarray]:
    """Batches for evaluation, shortest first."""
    size = max(_EVAL_TOKENS // lengths.max(), 1)
    return np.split(np.argsort(lengths, kind="stable"), range(size, len(lengths), size))
