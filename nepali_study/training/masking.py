"""Training sequences in a seeded order, with BERT's 80/10/10 masking."""

from functools import lru_cache

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from nepali_study.training.shortcuts import IGNORE, Batch

_SENTENCE_ENDS = tuple("।॥.?!؟۔。")


def word_starts(tokenizer: PreTrainedTokenizerBase) -> np.ndarray:
    """For each id, whether its piece begins a word."""
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    if type(tokenizer.backend_tokenizer.model).__name__ == "WordPiece":
        return np.array([not piece.startswith("##") for piece in pieces])
    space = tokenizer.tokenize("a")[0][0]
    return np.array([piece.startswith(space) for piece in pieces])


class Blocks:
    """A token stream cut into equal blocks. Each starts with `<s>`, where a classifier will look."""

    def __init__(
        self, stream: np.ndarray, block: int, tokenizer: PreTrainedTokenizerBase, whole_words: bool = False
    ) -> None:
        width = min(block - 1, len(stream))
        self.rows = stream[: len(stream) // width * width].reshape(-1, width)
        self.start, self.mask = tokenizer.bos_token_id, tokenizer.mask_token_id
        # Our tokenizers put their special tokens first.
        self.ordinary = (max(tokenizer.all_special_ids) + 1, len(tokenizer))
        self.starts = word_starts(tokenizer) if whole_words else None

    def __len__(self) -> int:
        return len(self.rows)

    def sequences(self, rows: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
        return {"input_ids": np.insert(np.asarray(self.rows[rows], np.int64), 0, self.start, axis=1)}

    def masked(self, rows: np.ndarray, rate: float, random: np.random.Generator) -> Batch:
        batch = self.sequences(rows, random)
        ids = batch["input_ids"]
        draws = random.random(ids.shape)
        if self.starts is not None:
            draws = np.take_along_axis(draws, self.starts[ids].cumsum(1), 1)  # one draw for each word
        draws[ids < self.ordinary[0]] = 2
        # A fixed count gives every step tensors of one size, and even a tiny batch a loss.
        count = max(round(rate * np.count_nonzero(draws < 2)), 1)
        chosen = draws <= np.partition(draws, count - 1, axis=None)[count - 1]
        action = random.random(ids.shape)
        replaced = np.where(action < 0.8, self.mask, random.integers(*self.ordinary, ids.shape))
        batch["input_ids"] = np.where(chosen & (action < 0.9), replaced, ids)
        batch["labels"] = np.where(chosen, ids, IGNORE)
        return {key: torch.from_numpy(value) for key, value in batch.items()}

    def batch(self, first: int, size: int, rate: float, seed: int) -> Batch:
        """The blocks from the `first` on. Every epoch has its own order, and every batch its own masks."""
        places = (divmod(sample, len(self)) for sample in range(first, first + size))
        rows = np.array([_order(len(self), seed, epoch)[place] for epoch, place in places])
        return self.masked(rows, rate, np.random.default_rng([seed, first, 1]))

    def fixed(self, most: int, rate: float) -> Batch:
        """Evenly spread blocks with masks that are the same for every model, step and seed."""
        rows = np.linspace(0, len(self) - 1, min(most, len(self))).astype(int)
        return self.masked(rows, rate, np.random.default_rng(0))


class Pairs(Blocks):
    """`<s> A </s> B </s>`, cut at a sentence's end. B follows A in its document, or comes from elsewhere."""

    def __init__(
        self, stream: np.ndarray, block: int, tokenizer: PreTrainedTokenizerBase, whole_words: bool = False
    ) -> None:
        super().__init__(stream, block, tokenizer, whole_words)
        self.stream, self.block = stream, block
        self.end, self.pad = tokenizer.eos_token_id, tokenizer.pad_token_id
        texts = tokenizer.decode([[number] for number in range(len(tokenizer))])
        closes = np.array([text.endswith(_SENTENCE_ENDS) for text in texts])
        self.edges = np.concatenate([[-1], np.flatnonzero(stream == self.end), [len(stream)]])
        inside = (stream[:-1] != self.end) & (stream[1:] != self.end)
        self.cuts = np.flatnonzero(closes[stream[:-1]] & inside) + 1
        if not len(self.cuts):  # no document has two sentences
            self.cuts = np.flatnonzero(inside) + 1

    def _document(self, place: int) -> tuple[int, int]:
        number = np.searchsorted(self.edges, place)
        return self.edges[number - 1] + 1, self.edges[number]

    def sequences(self, rows: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
        ids = np.full((len(rows), self.block), self.pad)
        second = np.zeros_like(ids)
        elsewhere = np.zeros(len(rows), np.int64)
        middles = np.searchsorted(self.cuts, (rows + 0.5) * self.rows.shape[1]).clip(max=len(self.cuts) - 1)
        for row, cut in enumerate(self.cuts[middles]):
            opening, _ = self._document(cut)
            before = self.stream[max(opening, cut - random.integers(1, self.block - 3)) : cut]
            other = self.cuts[random.integers(len(self.cuts))]
            elsewhere[row] = random.random() < 0.5 and self._document(other)[0] != opening
            begin = other if elsewhere[row] else cut
            after = self.stream[begin : self._document(begin)[1]][: self.block - 3 - len(before)]
            pair = [self.start, *before, self.end, *after, self.end]
            ids[row, : len(pair)] = pair
            second[row, len(before) + 2 : len(pair)] = 1
        extras = {"token_type_ids": second, "next_sentence_label": elsewhere}
        return {"input_ids": ids, "attention_mask": (ids != self.pad).astype(np.int64), **extras}


@lru_cache(2)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch, 2]).permutation(count)
