"""Recognising copies and near-copies of a text."""

from collections.abc import Iterable
from hashlib import blake2b
from zlib import crc32

import numpy as np

from nepali_study.data.text import bare_words

RUN = 5  # words in a shingle
PASSAGE = 30  # this many words in a row are copied text, however long the rest is
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE = 1 << 24


def fingerprint(words: list[bytes]) -> int:
    """The same number for texts that differ only in spacing, punctuation, joiners or case."""
    return int.from_bytes(blake2b(b" ".join(words), digest_size=8).digest(), signed=True)


def shingles(words: list[bytes]) -> np.ndarray:
    """A hash of every run of five words. A shorter text is one run."""
    hashes = np.fromiter(map(crc32, words), np.uint64, len(words))
    width = min(RUN, len(words))
    runs = np.zeros(len(words) - width + 1 if words else 0, np.uint64)
    for offset in range(width):
        runs = runs * _MULTIPLIER + hashes[offset : offset + len(runs)]
    return runs


class HeldOut:
    """Texts that must not be trained on."""

    def __init__(self, texts: Iterable[str], max_overlap: float) -> None:
        self.max_overlap = max_overlap
        # A run that several texts share counts for the shortest, where it weighs most.
        each = sorted((np.unique(shingles(bare_words(text))) for text in texts), key=len)
        self.sizes = np.array([len(runs) for runs in each], int)
        self.runs, first = np.unique(np.concatenate([np.zeros(0, np.uint64), *each]), return_index=True)
        self.owners = np.repeat(np.arange(len(each)), self.sizes)[first]
        # Most runs are not held out, and one look-up here says so faster than a binary search.
        self.sieve = np.zeros(_SIEVE, bool)
        self.sieve[self.runs % _SIEVE] = True

    def overlaps(self, words: list[bytes]) -> bool:
        """Whether the text is largely held-out text, holds much of a held-out text, or quotes a passage."""
        runs = shingles(words)
        places = np.flatnonzero(self.sieve[runs % _SIEVE])
        slots = np.searchsorted(self.runs, runs[places]).clip(max=len(self.runs) - 1)
        shared = self.runs[slots] == runs[places]
        places, slots = places[shared], slots[shared]
        if not len(places):
            return False
        span = PASSAGE - RUN
        owners, counts = np.unique(self.owners[np.unique(slots)], return_counts=True)
        return bool(
            len(places) >= self.max_overlap * len(runs)
            or (counts >= self.max_overlap * self.sizes[owners]).any()
            or (places[span:] - places[:-span] == span).any()
        )
