"""Cleaning corpus documents on every core. Worker processes import this file, so it imports little."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from joblib.externals.loky import ProcessPoolExecutor

from nepali_study.data.overlap import HeldOut, fingerprint
from nepali_study.data.text import bare_words, normalise, script_share
from nepali_study.helpers import end_with

REASONS = ("empty", "not in the script", "repeat", "overlaps held-out text")


class Cleaned(NamedTuple):
    dropped: str | None  # the reason
    line: bytes = b""
    fingerprint: int = 0


def clean(texts: list[str], held_out: HeldOut, script: str, min_share: float) -> list[Cleaned]:
    def one(text: str) -> Cleaned:
        if not text:
            return Cleaned("empty")
        if script_share(text, script) < min_share:
            return Cleaned("not in the script")
        words = bare_words(text)
        if held_out.overlaps(words):
            return Cleaned("overlaps held-out text")
        return Cleaned(None, text.encode() + b"\n", fingerprint(words))

    return [one(normalise(text)) for text in texts]


_rules: list[Any] = []  # in a worker: the arguments of `clean`, sent once


def _learn(parent: int, *rules: Any) -> None:
    end_with(parent)
    _rules[:] = rules


def _clean(texts: list[str]) -> list[Cleaned]:
    return clean(texts, *_rules)


class Cleaners(ProcessPoolExecutor):
    """loky's pool, which needs no `__main__` guard."""

    def __init__(self, cores: int, held_out: HeldOut, script: str, min_share: float) -> None:
        super().__init__(cores, initializer=_learn, initargs=(os.getpid(), held_out, script, min_share))
        self.ahead = 2 * cores

    def clean(self, batches: Iterable[list[str]]) -> Iterator[list[Cleaned]]:
        """In order. Unlike `map`, it reads only a few batches ahead."""
        waiting: deque[Any] = deque()
        for batch in batches:
            waiting.append(self.submit(_clean, batch))
            if len(waiting) > self.ahead:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
