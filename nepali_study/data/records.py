"""Take the wanted columns out of CSV, xlsx, JSON and Parquet files."""

import csv
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import ClassLabel, Features
from openpyxl.utils.escape import unescape

from nepali_study.data.files import MAX_JSON, MAX_RECORD, File, too_long
from nepali_study.errors import StudyError

USUAL_NAMES = {
    "text": ("text", "sentence", "content", "article", "body", "review", "tweet", "comment", "पाठ"),
    "label": ("label", "labels", "category", "class", "topic", "sentiment", "target", "वर्ग"),
    "split": ("split",),
}
JSON = (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".parquet", *JSON)
HEADER_ROWS = 20

# Where a record is, for messages, and its value in each wanted column.
Record = tuple[str, list[Any]]


class Column(NamedTuple):
    """A column wanted for a role, under the name that the user gave or a usual one."""

    role: str
    name: str | None = None
    usual: tuple[str, ...] = ()  # in place of the role's

    @property
    def required(self) -> bool:
        return self.role not in ("split", "sentence")


@lru_cache(maxsize=64)
def _find(column: Column, header: tuple[Any, ...]) -> list[int]:
    """The positions in a header of the column's likeliest name."""
    keys = [_key(cell) for cell in header]
    names = [_key(column.name)] if column.name else column.usual or USUAL_NAMES[column.role]
    name = next((name for name in names if name in keys), None)
    return [index for index, key in enumerate(keys) if key == name]


def _key(cell: Any) -> str:
    return "" if cell is None else str(cell).replace("\ufeff", "").strip().casefold()


def _missing(header: Sequence[Any], columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.required and not _find(column, tuple(header))]


def _no_column(where: str, column: Column, header: Iterable[Any]) -> StudyError:
    found = ", ".join(repr(str(cell)[:30]) for cell in islice(filter(_key, header), 12)) or "none"
    wanted = f"column {column.name!r}" if column.name else f"{column.role} column"
    return StudyError(f"{where}: no {wanted} among {found}. Set {column.role}_column or add a header.")


def read_records(file: File, columns: Sequence[Column]) -> Iterator[Record]:
    """The data records of a file. One of no known kind is taken for delimited text."""
    if file.kind in JSON:
        return pick(file.name, _json(file), columns)
    if file.kind == ".parquet":
        return pick(file.name, _parquet(file, columns), columns)
    return (_workbook if file.kind in (".xlsx", ".xlsm") else _delimited)(file, columns)


def _header(rows: Iterable[Sequence[Any]], columns: Sequence[Column]) -> tuple[int, bool, int]:
    """The likeliest header, as (columns it lacks, whether it is one cell like a title, index)."""
    scores = (
        (len(_missing(row, columns)), sum(map(bool, map(_key, row))) < 2, index)
        for index, row in enumerate(islice(rows, HEADER_ROWS))
    )
    return min(scores, default=(len(columns), True, 0))


def _table(
    name: str, rows: Iterator[Sequence[Any]], start: int, columns: Sequence[Column], ragged: bool
) -> Iterator[Record]:
    header = next(islice(rows, start, None), [])
    for column in _missing(header, columns):
        raise _no_column(f"{name}, row {start + 1}", column, header)
    places = [_find(column, tuple(header)) for column in columns]
    for place in places:
        if len(place) > 1:
            raise StudyError(
                f"{name}, row {start + 1}: two columns are called {header[place[0]]!r}. Rename one."
            )
    for number, row in enumerate(rows, start + 2):
        if not any(map(_key, row)) or (len(header) > 1 and row == header):
            continue
        if not ragged and any(map(_key, row[len(header) :])):
            raise StudyError(
                f"{name}, row {number}: {len(row)} cells under a header of {len(header)}. "
                "Put quotes around a text that holds the separator."
            )
        yield f"row {number}", [row[place[0]] if place and place[0] < len(row) else None for place in places]


def _head(file: File, columns: Sequence[Column]) -> tuple[list[str], dict[str, tuple[int, bool, int]]]:
    """The first lines, and the likeliest header under each separator."""
    csv.field_size_limit(max(MAX_RECORD, csv.field_size_limit()))
    head = [line[:10_000] for line in islice(file.lines(), 5 * HEADER_ROWS)]
    # csv.Sniffer is misled by titles and by commas in prose; the separator that shows the header is not.
    marks = "\t,;|" if file.kind == ".tsv" else ",;\t|"
    return head, {mark: _header(csv.reader(head, delimiter=mark), columns) for mark in marks}


def has_header(file: File, columns: Sequence[Column]) -> bool:
    return min(_head(file, columns)[1].values())[0] == 0


def _delimited(file: File, columns: Sequence[Column]) -> Iterator[Record]:
    head, headers = _head(file, columns)
    mark = min(headers, key=headers.__getitem__)
    start = headers[mark][-1]
    spaced = any(f"{mark} " in line for line in head[start : start + 1])
    reader = csv.reader(file.lines(), delimiter=mark, skipinitialspace=spaced, strict=True)
    if mark == "\t" and not _is_quoted(file):
        reader = csv.reader(file.lines(), delimiter=mark, quoting=csv.QUOTE_NONE)
    where = "the top"
    try:
        for where, values in _table(file.name, reader, start, columns, ragged=False):
            yield where, values
    except csv.Error as error:
        raise StudyError(f"{file.name}, after {where}: {error}. Check the quotes of the next row.") from error


def _is_quoted(file: File) -> bool:
    """Whether a tab-separated file follows CSV's quoting. In many, a quote is only a character."""
    try:
        sum(1 for _ in csv.reader(file.lines(), delimiter="\t", strict=True))
    except csv.Error:
        return False
    return True


def _workbook(file: File, columns: Sequence[Column]) -> Iterator[Record]:
    with file.reading(KeyError, ValueError, SyntaxError), file.binary() as stream:
        with zipfile.ZipFile(stream) as parts:
            file.check_expansion(sum(part.file_size for part in parts.infolist()))
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
            for sheet in book:
                sheet.reset_dimensions()  # some programs state a size that leaves rows out
            shown = [sheet for sheet in book if sheet.sheet_state == "visible"]
            headers = {sheet: _header(sheet.values, columns) for sheet in shown}
            usable = [sheet for sheet in shown if headers[sheet][0] == 0]
            if len(usable) > 1:
                titles = ", ".join(sheet.title for sheet in usable)
                raise StudyError(
                    f"{file.name}: sheets {titles} all hold data. Save each as a file of its own."
                )
            sheet = min(shown, key=headers.__getitem__)
            size = 0
            for where, values in _table(file.name, sheet.values, headers[sheet][-1], columns, ragged=True):
                # One stored string can fill any number of cells.
                file.check_expansion(size := size + sum(len(str(value)) for value in values))
                yield where, [unescape(value) if isinstance(value, str) else value for value in values]


def _json(file: File) -> Iterator[tuple[str, Any]]:
    lines = ((number, line.strip().lstrip("\ufeff")) for number, line in enumerate(file.lines(), 1))
    lines = ((number, line) for number, line in lines if line)
    head = list(islice(lines, 2))
    # Either layout turns up under either suffix. Only in JSON Lines is the first of several lines whole.
    if not head or (len(head) == 2 and head[0][1].endswith(("}", '"')) and not head[0][1].startswith("[")):
        yield from ((f"line {number}", _parse(file, line, number)) for number, line in chain(head, lines))
        return
    if (text := file.text(MAX_JSON)) is None:
        raise too_long(file.name, MAX_JSON)
    document = _parse(file, text, 1)
    for number, item in enumerate(document if isinstance(document, list) else [document], 1):
        yield f"record {number}", item


def _parse(file: File, text: str, line: int) -> Any:
    try:
        with file.reading(RecursionError):
            return json.loads(text.rstrip(), strict=False)
    except json.JSONDecodeError as error:
        raise StudyError(
            f"{file.name}, line {line + error.lineno - 1}: not valid JSON ({error.msg})."
        ) from error


def _parquet(file: File, columns: Sequence[Column]) -> Iterator[tuple[str, Any]]:
    def batches(table: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
        size = 0
        # Small batches, because one stored string can fill any number of rows.
        for batch in table.iter_batches(
            16, columns=needed(table.schema_arrow.names, columns), use_threads=False
        ):
            file.check_expansion(size := size + batch.nbytes)
            yield batch

    with file.reading(), file.binary() as stream:
        table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.check_expansion(sum(group.total_byte_size for group in groups))
        yield from arrow_items(batches(table), Features.from_arrow_schema(table.schema_arrow))


def needed(names: list[str], columns: Sequence[Column]) -> list[str]:
    """The columns worth loading: all of them if a wanted one is nested or absent."""
    if _missing(names, columns):
        return names
    return list(dict.fromkeys(names[index] for column in columns for index in _find(column, tuple(names))))


def arrow_items(batches: Iterable[Any], features: Features) -> Iterator[tuple[str, Any]]:
    """The numbered rows of Arrow batches, with class names in place of their indices."""
    classes = {key: dict(enumerate(f.names)) for key, f in features.items() if isinstance(f, ClassLabel)}
    for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
        yield (
            f"row {number}",
            row | {key: names.get(row[key]) for key, names in classes.items() if key in row},
        )


def pick(name: str, items: Iterable[tuple[str, Any]], columns: Sequence[Column]) -> Iterator[Record]:
    """The wanted values of nested records. A column must occur in at least one of them."""
    unseen = {column for column in columns if column.required}
    first = None
    for where, item in items:
        item = item if isinstance(item, dict) else {"text": item}
        found = [_lookup(item, column) for column in columns]
        if unseen:
            first = first or (where, list(item))
            unseen -= {
                c for c, got in zip(columns, found, strict=True) if not got or got.count(...) < len(got)
            }
        for column, values in zip(columns[1:], found[1:], strict=True):
            if len(values) not in (1, len(found[0])):
                raise StudyError(
                    f"{name}, {where}: {len(values)} values of {column.role}; each text needs one."
                )
        for index in range(len(found[0])):
            row = [values[index % len(values)] for values in found]
            yield where, [None if value is ... else value for value in row]
    if first and unseen:
        raise _no_column(f"{name}, {first[0]}", min(unseen, key=columns.index), first[1])


def _lookup(value: Any, column: Column | None) -> list[Any]:
    """The values at a column's dotted path, lists flattened, with `...` where a key is absent."""
    if isinstance(value, list):
        return [found for item in value for found in _lookup(item, column)]
    if column is None:
        return [value]
    if not isinstance(value, dict):
        return [...]
    if places := _find(column, tuple(value)):
        return _lookup(list(value.values())[places[0]], None)
    head, _, rest = (column.name or "").partition(".")
    if rest and (places := _find(Column(column.role, head), tuple(value))):
        return _lookup(list(value.values())[places[0]], Column(column.role, rest))
    return [...]
