"""Recognise text that was destroyed before it got here, and labels that are not classes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from nepali_study.errors import StudyError

SAMPLE = 300  # characters looked at in each text
NOT_ASCII = regex.compile(r"[^\x00-\x7f]")
# Preeti keeps vowel signs and common letters on punctuation keys, so these fall inside its words.
PREETI = regex.compile(r"[a-zA-Z][\]\[{}|;+]+[a-zA-Z/:]|f[\]}]|[a-zA-Z][\]{]$|^[;/:][a-zA-Z/]{2}")
CAUSES = {
    "lost": "is question marks: it was saved in an encoding that lacks its script. "
    "Save the original again as UTF-8 (in Excel, CSV UTF-8 or xlsx).",
    "preeti": "looks like legacy Preeti-font text, which is Latin letters to a program. Convert it to Unicode.",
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
    if "\x00" in text or 2 * text.count("\ufffd") > len(NOT_ASCII.findall(text)):
        return "undecoded"
    if "??" in text and 2 * text.count("?") > len("".join(text.split())):
        return "lost"
    if text.count("à¤") > 1:
        return "garbled"
    words = text.split()
    if 2 * len(text) > len(text.encode(errors="replace")) and 4 * sum(
        bool(PREETI.search(w)) for w in words
    ) > len(words):
        return "preeti"
    return None


def checked(rows: Iterable[Row], source: str) -> Iterator[Row]:
    """Pass rows through, and refuse the source if it has no text or most of its text is destroyed."""
    counts: Counter[str | None] = Counter()
    first: dict[str | None, str] = {}
    for number, row in enumerate(rows):
        if (number < 2000 or number % 100 == 0 or not counts) and (text := row.text.strip()[:SAMPLE]):
            fault = _fault(text)
            counts[fault] += 1
            first.setdefault(fault, row.where)
        yield row
    if not counts:
        raise StudyError(f"{source} holds no text. Check the file, and text_column.")
    for fault, cause in CAUSES.items():
        if 2 * counts[fault] > counts.total():
            raise StudyError(f"{first[fault]}: the text, like most in this source, {cause}")


def class_names(rows: Sequence[Row], source: str) -> list[str]:
    """Each row's class, under the commonest of the spellings that differ only by case or spaces."""
    labels = [" ".join(unicodedata.normalize("NFC", row.label).split()) for row in rows]
    labels = [regex.sub(r"^(-?\d+)\.0+$", r"\1", label) for label in labels]
    for row, label in zip(rows, labels, strict=True):
        if not label:
            raise StudyError(f"{row.where}: the label is empty. Fill it in or remove the row.")
        if regex.fullmatch(r"\?[? ]+", label) or "\ufffd" in label:
            raise StudyError(f"{row.where}: the label {CAUSES['lost' if '?' in label else 'undecoded']}")
    names: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        names.setdefault(label.casefold(), label)
    if len(names) == 1:
        raise StudyError(
            f"{source}: every row has the class {labels[0]!r}; two are needed. Check label_column."
        )
    if len(rows) >= 10 and len(names) > 0.9 * len(rows):
        raise StudyError(
            f"{source}: {len(names)} labels in {len(rows)} rows look like ids, not classes. Set label_column."
        )
    return [names[label.casefold()] for label in labels]
