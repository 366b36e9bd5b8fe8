"""Reading tagged sentences: CoNLL-U, a word and its tag a line or a row, or `word<TAG>` in running text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from nepali_study.data.files import File
from nepali_study.data.records import Column, has_header, read_records
from nepali_study.errors import StudyError

MAX_TREE = 250  # words; a parser reads a sentence in one piece
_INLINE = re.compile(r"([^<>]*)(?:<(\w+)>|[<>]|$)")
_ENTITY = re.compile(r"O|[BIES]-\S+")
_COMMENT = re.compile(r"# \S+ (=|.* )|#\s*$|# (newdoc|newpar)")  # not the word `#` with its tag
_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_WORD = ("word", "token", "form", "text", "शब्द")
_TAG = {"ner": ("ner", "entity", "tag", "label"), "pos": ("upos", "pos", "tag", "label")}
_SENTENCE = Column("sentence", usual=("sentence", "sentence #", "sentence_id", "sent_id"))
Lines = list[tuple[int, str]]


class Sentence(NamedTuple):
    where: str
    words: list[str]
    tags: list[str]  # an empty one is neither learnt nor scored
    heads: list[int]  # for parsing; 0 is the root


def _treebank(name: str, lines: Lines, task: str) -> Sentence:
    where = f"{name}, line {lines[0][0]}"
    rows = [
        (number, line.split("\t") if "\t" in line else line.split())
        for number, line in lines
        if line[0] != "#"
    ]
    if short := next((number for number, cells in rows if len(cells) < 8), None):
        raise StudyError(f"{name}, line {short}: CoNLL-U has ten columns, and this line has fewer.")
    if task == "ner":
        raise StudyError(
            f"{name} is CoNLL-U, which has no column for entities. Give a word and a tag a line."
        )
    try:
        tokens = conllu.parse_token_and_metadata("\n".join("\t".join(cells) for _, cells in rows), _FIELDS)
    except ParseException as error:
        raise StudyError(f"{where}: {error}") from None
    tokens = tokens.filter(id=lambda number: isinstance(number, int))  # no ranges, no empty nodes
    words, heads = [token["form"] for token in tokens], [token["head"] for token in tokens]
    if [token["id"] for token in tokens] != list(range(1, len(tokens) + 1)):
        raise StudyError(f"{where}: the words are not numbered 1, 2, 3. Is an empty line missing, or extra?")
    if task == "pos":
        return Sentence(where, words, [(token["upos"] or "").strip("_").upper() for token in tokens], [])
    if len(words) > MAX_TREE:
        raise StudyError(f"{where}: {len(words)} words, and the parser's limit is {MAX_TREE}.")
    if not is_tree(heads):
        raise StudyError(f"{where}: the heads are missing, or do not form a tree with one root.")
    # UD's scorer ignores subtypes, such as the `poss` of `nmod:poss`.
    return Sentence(where, words, [token["deprel"].partition(":")[0].lower() for token in tokens], heads)


def is_tree(heads: list[int]) -> bool:
    reached = [0]
    for head in reached:
        reached += [word for word, its in enumerate(heads, 1) if its == head]
    return heads.count(0) == 1 and len(reached) == len(heads) + 1


def _columns(name: str, lines: Lines, task: str) -> Sentence:
    words: list[str] = []
    tags = []
    for number, line in lines:
        *word, tag = (
            line.strip(" \t").split("\t") if "\t" in line.strip() else re.split("[ \t]+", line.rstrip())
        )
        tag = tag.strip().upper()
        header = word and word[0].lower() in _WORD and tag.lower() in _TAG[task]
        if (header or _COMMENT.match(line)) and not words:
            continue
        if not word or (task == "ner" and not _ENTITY.fullmatch(tag)):
            example = "O or B-PER" if task == "ner" else "NOUN"
            raise StudyError(
                f"{name}, line {number}: expected a word, a space or tab, and a tag such as {example}."
            )
        words.append(word[0].strip(" "))
        tags.append(tag)
    return Sentence(f"{name}, line {lines[0][0]}", words, tags, [])


def _inline(name: str, number: int, line: str) -> Sentence:
    words, tags = [], []
    for text, tag in _INLINE.findall(line):
        if pieces := text.split():
            words += pieces
            tags += [""] * (len(pieces) - 1) + [tag.upper()]
    return Sentence(f"{name}, line {number}", words, tags, [])


def _table(file: File, columns: list[Column], task: str) -> Iterator[Sentence]:
    """A word in each row. A sentence ends at an empty row, or where the sentence column changes."""
    lines: Lines = []
    current = None
    for where, cells in read_records(file, [*columns, _SENTENCE]):
        number = int(where.removeprefix("row "))
        word, tag, sentence = (" ".join(str("" if cell is None else cell).split()) for cell in cells)
        if lines and (number > lines[-1][0] + 1 or sentence not in ("", current)):
            yield _columns(file.name, lines, task)
            lines = []
        lines.append((number, f"{word}\t{tag}"))
        current = sentence or current
    if lines:
        yield _columns(file.name, lines, task)


def read(
    file: File, task: str, text_column: str | None = None, label_column: str | None = None
) -> Iterator[Sentence]:
    if task in _TAG and file.kind != ".conllu":
        columns = [Column("text", text_column, _WORD), Column("label", label_column, _TAG[task])]
        if file.kind in (".csv", ".xlsx", ".xlsm") or has_header(file, columns):
            return _table(file, columns, task)
    return _text(file, task)


def _text(file: File, task: str) -> Iterator[Sentence]:
    numbered = enumerate((line.strip("\r\n\ufeff") for line in file.lines()), 1)
    kind = "treebank" if file.kind == ".conllu" or task == "parsing" else None
    for filled, group in groupby(numbered, lambda pair: bool(pair[1].strip())):
        lines = [pair for pair in group if filled and not pair[1].startswith("-DOCSTART-")]
        if (first := next((line for _, line in lines if not _COMMENT.match(line)), None)) is None:
            continue
        if not kind:
            inline = task == "pos" and re.match(r"\s*[^<>\t]+<\w+>", first)
            kind = "inline" if inline else "treebank" if first.count("\t") == 9 else "columns"
        if kind == "inline":
            yield from (_inline(file.name, *pair) for pair in lines)
        else:
            yield (_treebank if kind == "treebank" else _columns)(file.name, lines, task)
