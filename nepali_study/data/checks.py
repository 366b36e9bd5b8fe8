"""Recognise text that was destroyed before it got here, and labels that are not classes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from nepali_study.errors import StudyError

SAMPLE = 300  # characters looked at in each text
# Preeti keeps vowel signs and common letters on punctuation keys, so these fall inside its words.
PREETI = regex.compile(r"[a-zA-Z][\]\[{}|;+]+[a-zA-Z/:]|f[\]}]|[a-zA-Z][\]{]$|^[;/:][a-zA-Z/]{2}")
CAUSES = {
    "lost": "is question marks: it was saved in an encoding that lacks its script. "
    "Save the original again as UTF-8 (in Excel, CSV UTF-8 or xlsx).",
    "preeti": "looks like legacy Preeti-font text, which is stored as Latin letters. Convert it to Unicode.",
    "undecoded": "does not decode. Save it as UTF-8, or set encoding (such as cp1252).",
    "garbled": "is UTF-8 that was once read as Windows-1252 (à¤...). Export it again from the original.",
}


class Row(NamedTuple):
    where: str
    text: str
    id: str = ""
    label: str = ""
    split: str | None = None


def _fault(text: str) -> str | None:
    """What is wrong with a text, going by the text alone."""
    words, foreign = text.split(), len(text) - len(text.encode("ascii", "ignore"))
    if "\x00" in text.strip("\x00") or 2 * text.count("\ufffd") > foreign:
        return "undecoded"
    if "??" in text and 2 * text.count("?") > len("".join(words)):
        return "lost"
    if text.count("à¤") > 1:
        return "garbled"
    if 2 * foreign < len(text) and 4 * sum(bool(PREETI.search(word)) for word in words) > len(words):
        return "preeti"
    return None


def checked(rows: Iterable[Row], source: str, encoding: str | None) -> Iterator[Row]:
    """Pass rows through, and refuse the source if it has no text or most of its text is destroyed."""
    counts: Counter[str | None] = Counter()
    first: dict[str | None, str] = {}
    beyond_ascii = 0
    for number, row in enumerate(rows):
        if (number < 2000 or number % 100 == 0 or not counts) and (text := row.text.strip()[:SAMPLE]):
            counts[fault := _fault(text)] += 1
            first.setdefault(fault, row.where)
            beyond_ascii += fault == "undecoded" or not text.isascii()
        yield row
    if not counts:
        raise StudyError(f"{source} holds no text. Check the file, and text_column.")
    for fault, cause in CAUSES.items():
        # ASCII reads the same in a legacy code page, so it is no evidence that UTF-8 was the right guess.
        if 2 * counts[fault] > (beyond_ascii if fault == "undecoded" and not encoding else counts.total()):
            raise StudyError(f"{first[fault]}: the text, here and elsewhere, {cause}")


def _spelling(label: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", regex.sub("[\ufeff\u200b\x00]", "", label)).split())
    # A spreadsheet may write the class 1 as 1.0 or 1.00E+00.
    if (
        regex.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+|(\.[0-9]+)?[eE]\+0?[0-9])", label)
        and float(label).is_integer()
    ):
        return str(int(float(label)))
    return label


def _class_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def class_names(rows: Sequence[Row], source: str) -> list[str]:
    """Each row's class, under the commonest of the spellings that differ only by case or spaces."""
    labels = [_spelling(row.label) for row in rows]
    for row, label in zip(rows, labels, strict=True):
        if not label:
            raise StudyError(f"{row.where}: the label is empty. Fill it in or remove the row.")
        if regex.fullmatch(r"\?[? ]+", label) or "\ufffd" in label:
            raise StudyError(f"{row.where}: the label {CAUSES['lost' if '?' in label else 'undecoded']}")
    names: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        names.setdefault(_class_key(label), label)
    if len(names) == 1:
        raise StudyError(f"{source} has a single class, {labels[0]!r}. Check label_column or pattern.")
    if len(rows) >= 10 and len(names) > 0.9 * len(rows):
        raise StudyError(
            f"{source}: {len(names)} labels in {len(rows)} rows look like ids. Set label_column."
        )
    return [names[_class_key(label)] for label in labels]
