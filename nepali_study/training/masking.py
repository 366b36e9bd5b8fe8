"""Blocks of packed tokens, in a seeded order, with BERT's 80/10/10 masking."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from nepali_study.training.shortcuts import IGNORE


class Blocks:
    """A token stream cut into equal blocks. Each starts with `<s>`, where a classifier will look."""

    def __init__(self, stream: np.ndarray, block: int, tokenizer: PreTrainedTokenizerBase) -> None:
        width = min(block - 1, len(stream))
        self.rows = stream[: len(stream) // width * width].reshape(-1, width)
        self.start, self.mask = tokenizer.bos_token_id, tokenizer.mask_token_id
        # Our tokenizers put their special tokens first.
        self.ordinary = (max(tokenizer.all_special_ids) + 1, len(tokenizer))

    def __len__(self) -> int:
        return len(self.rows)

    def masked(self, rows: np.ndarray, rate: float, random: np.random.Generator) -> dict[str, Tensor]:
        ids = np.insert(np.asarray(self.rows[rows], np.int64), 0, self.start, axis=1)
        draws = np.where(ids >= self.ordinary[0], random.random(ids.shape), 2)
        chosen = draws < rate
        chosen.flat[draws.argmin()] = True  # so that even a tiny batch has a loss
        action = random.random(ids.shape)
        replaced = np.where(action < 0.8, self.mask, random.integers(*self.ordinary, ids.shape))
        return {
            "input_ids": torch.from_numpy(np.where(chosen & (action < 0.9), replaced, ids)),
            "labels": torch.from_numpy(np.where(chosen, ids, IGNORE)),
        }

    def batch(self, step: int, size: int, rate: float, seed: int) -> dict[str, Tensor]:
        """The step's blocks. Every epoch has its own order, and every step its own masks."""
        places = (divmod(sample, len(self)) for sample in range(step * size, (step + 1) * size))
        rows = np.array([_order(len(self), seed, epoch)[place] for epoch, place in places])
        return self.masked(rows, rate, np.random.default_rng([seed, step, 1]))

    def fixed(self, most: int, rate: float) -> dict[str, Tensor]:
        """Evenly spread blocks with masks that are the same for every model, step and seed."""
        rows = np.linspace(0, len(self) - 1, min(most, len(self))).astype(int)
        return self.masked(rows, rate, np.random.default_rng(0))


@lru_cache(2)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch, 2]).permutation(count)
