"""Normalising text without changing its meaning, and finding its words."""

import re
import sys
import unicodedata
from functools import cache

import numpy as np
import regex

# Characters that carry no meaning: controls, the soft hyphen, the zero-width space, direction marks,
# the byte-order mark and the sign for an undecodable byte. The joiners U+200C and U+200D are not
# among them: they decide how a conjunct is written, and U+200D tells र्‍य from र्य.
INVISIBLE = (
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffd]"
)
# All of Python's white space, and U+2581, which SentencePiece writes for a space.
SPACES = "[\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\u2581]"
# Not `\w`, which would break a Devanagari word at every vowel sign.
WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c\u200d]+")

_invisible = re.compile(INVISIBLE)


def normalise(text: str) -> str:
    """NFC, with single spaces and nothing invisible. Case, vowel signs and joiners stay."""
    spaced = _invisible.sub("", text).replace("\u2581", " ")
    return unicodedata.normalize("NFC", " ".join(spaced.split()))


@cache
def _table(character_class: str) -> np.ndarray:
    """For each code point, whether it is in the class: one look-up per character beats a regex."""
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    table = np.zeros(len(everything), bool)
    for match in regex.finditer(f"{character_class}+", everything):
        table[match.start() : match.end()] = True
    return table


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def script_share(text: str, script: str) -> float:
    """The share of the text's letters and marks that belong to the script."""
    codes = _code_points(text)
    letters = codes[_table(r"[\p{L}\p{M}]").take(codes)]
    inside = _table(rf"[\p{{Script_Extensions={script}}}\p{{Script=Inherited}}]").take(letters)
    return np.count_nonzero(inside) / max(len(letters), 1)


def letters(text: str) -> str:
    """The text without its marks, digits, punctuation and spaces."""
    codes = _code_points(text)
    return codes[_table(r"\p{L}").take(codes)].tobytes().decode("utf-32-le")


def bare_words(text: str) -> list[bytes]:
    """The words by which copies are recognised: no punctuation, joiners or case, but every mark."""
    codes = _code_points(text.replace("\u200c", "").replace("\u200d", "").lower())
    spaced = np.where(_table(r"[\p{L}\p{M}\p{N}]").take(codes), codes, np.uint32(ord(" ")))
    return spaced.tobytes().decode("utf-32-le").encode().split()
