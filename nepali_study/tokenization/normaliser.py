"""`data.text.normalise`, in the forms that travel inside a saved tokenizer."""

import re
import sys
import unicodedata
from functools import cache

from tokenizers import Regex, normalizers

from nepali_study.data.text import INVISIBLE, SPACES

GAP = "…"  # stands for the middle of a long text


def cut(text: str, max_words: int, last_words: int = 0) -> str:
    """What `steps` leaves of a normalised text."""
    *head, rest = text.split(" ", max_words)
    _, *tail = rest.rsplit(" ", last_words)
    if len(head) < max_words or len(tail) < last_words:
        return text
    return " ".join([*head, GAP, *tail] if last_words else head)


def _pattern(characters: str) -> Regex:
    return Regex("".join(c if c in "[-]" else f"\\x{{{ord(c):x}}}" for c in characters) + "+")


def steps(max_words: int | None = None, last_words: int = 0) -> list[normalizers.Normalizer]:
    """For the `tokenizers` library. Cutting the text here makes `pipeline()` read what we evaluated."""
    found = [
        normalizers.Replace(_pattern(INVISIBLE), ""),
        normalizers.Replace(_pattern(SPACES), " "),
        normalizers.NFC(),
    ]
    if max_words and last_words:
        middle = rf"\A *(?:[^ ]+ +){{{max_words}}}\K.*[^ ](?=(?: +[^ ]++){{{last_words}}} *\z)"
        found.append(normalizers.Replace(Regex(middle), GAP))
    elif max_words:
        found.append(normalizers.Replace(Regex(rf"\A *(?:[^ ]+ +){{{max_words - 1}}}[^ ]+\K .*"), ""))
    return found


@cache
def sentencepiece_rules() -> bytes:
    """SentencePiece's own rules are NFKC, which would turn a joiner into a space. These are NFC."""
    everything = "".join(map(chr, range(1, sys.maxunicode + 1)))
    rules: dict[str, str] = {}
    for character in filter(unicodedata.decomposition, everything):
        composed = unicodedata.normalize("NFC", character)
        rules |= {character: composed, unicodedata.normalize("NFD", character): composed}
    rules |= dict.fromkeys(re.findall(INVISIBLE, everything), "")
    rules |= dict.fromkeys(re.findall(SPACES, everything), " ")

    def codes(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    return "".join(f"{codes(old)}\t{codes(new)}\n" for old, new in rules.items() if old != new).encode()
