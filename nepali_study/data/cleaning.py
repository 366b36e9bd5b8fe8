"""What happens to one corpus document. Worker processes import this file, so it imports little."""

from typing import NamedTuple

from nepali_study.data.overlap import HeldOut, fingerprint
from nepali_study.data.text import bare_words, normalise, script_share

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
