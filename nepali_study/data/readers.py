"""Read a corpus or a labelled data set from files, folders, archives or the hub."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, takewhile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from datasets import Dataset, load_dataset

from nepali_study.data.checks import Row, checked, class_names
from nepali_study.data.files import ARCHIVES, MAX_RECORD, OPENERS, UNSUPPORTED, File, find_files, too_long
from nepali_study.data.records import TABLES, Column, Record, arrow_items, needed, pick, read_records
from nepali_study.errors import StudyError

MAX_DOCUMENT = 250_000  # characters; a longer text file in a folder is read by line
SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
SPLITS |= dict.fromkeys(("dev", "val", "valid", "validation"), "dev")
SURROGATE = re.compile("[\ud800-\udfff]")
PAPERWORK = re.compile(r"(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE)


def is_hub_id(path: str | Path) -> bool:
    """Whether this names a data set on the hub, as `owner/name`, and nothing on disk."""
    name = path.as_posix() if isinstance(path, Path) else path
    suffixes = (".txt", *UNSUPPORTED, *TABLES, *ARCHIVES, *OPENERS)
    shaped = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII) and not name.lower().endswith(suffixes)
    # Under a folder that exists, a missing name is a typing mistake.
    return bool(shaped) and not Path(name).parent.exists()


def read_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    pattern: str | None = None,
    encoding: str | None = None,
    split: str = "train",
    config: str | None = None,
    revision: str | None = None,
    scratch: str | Path | None = None,
) -> Dataset:
    """Unlabelled documents as a memory-mapped data set with one column, `text`, not normalised.

    `split`, `config` and `revision` apply to hub data sets. `scratch` is a folder for the Arrow file.
    """
    with _workspace(scratch) as work:
        options: dict[str, Any] = {
            "text_column": text_column,
            "pattern": pattern,
            "encoding": encoding,
            "config": config,
        }
        return _store(stream_corpus(path, split=split, revision=revision, scratch=work, **options), work)


def stream_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    pattern: str | None = None,
    encoding: str | None = None,
    split: str = "train",
    config: str | None = None,
    revision: str | None = None,
    scratch: str | Path | None = None,
    by_line: bool = False,
    tagged: str = "",
) -> Iterator[str]:
    """The documents of `read_corpus`, one at a time and stored nowhere.

    With `by_line`, no file is one document. With `tagged`, only lines that end in a tab and this count.
    """
    columns = [Column("text", text_column)]
    with _workspace(scratch) as work:
        if is_hub_id(path):
            rows = _hub_split(str(path), _load(path, config, revision, split), columns)
        else:
            files = find_files(Path(path).expanduser(), pattern, encoding, work / "unpacked")
            if pattern is None:
                files = without_paperwork(files)
                files = [file for file in files if file.kind in (".txt", *TABLES)] or files
            whole = len(files) > 1 and not by_line
            rows = chain.from_iterable(_documents(file, columns, whole) for file in files)
        end = f"\t{tagged}" if tagged else ""
        texts = (row.text for row in checked(rows, str(path), encoding))
        yield from (text.removesuffix(end) for text in texts if text.endswith(end))


def read_labelled(
    path: str | Path,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    pattern: str | None = None,
    encoding: str | None = None,
    config: str | None = None,
    revision: str | None = None,
    scratch: str | Path | None = None,
) -> Dataset:
    """Labelled texts as `id`, `text` and `label`, with `split` (train, dev, test) if the source has one."""
    columns = [Column("text", text_column), Column("label", label_column), Column("split")]
    with _workspace(scratch) as work:
        if is_hub_id(path):
            found = _hub_rows(path, _load(path, config, revision, None), columns)
        else:
            files = find_files(Path(path).expanduser(), pattern, encoding, work / "unpacked")
            found = _labelled_rows(files if pattern else without_paperwork(files), columns)
        rows = list(checked(found, str(path), encoding))
    table = {"id": [row.id for row in rows], "text": [row.text for row in rows]}
    table["label"] = class_names(rows, str(path))
    if len({row.split for row in rows}) > 1:
        if row := next((row for row in rows if row.split is None), None):
            raise StudyError(f"{row.where} is in no split, though others are. Give it one, or set pattern.")
        table["split"] = [str(row.split) for row in rows]
    return Dataset.from_dict(table)


def without_paperwork(files: list[File]) -> list[File]:
    return [file for file in files if not PAPERWORK.fullmatch(file.path.name)] or files


def _documents(file: File, columns: Sequence[Column], whole: bool) -> Iterator[Row]:
    if file.kind in TABLES or columns[0].name:
        yield from _rows(file.name, read_records(file, columns))
    elif whole and (text := file.text(MAX_DOCUMENT)) is not None:
        yield Row(file.name, text)
    else:
        for number, line in enumerate(file.lines(), 1):
            if line.strip():
                yield Row(f"{file.name}, line {number}", line.removesuffix("\n"))


def _rows(name: str, records: Iterable[Record], split: str | None = None) -> Iterator[Row]:
    for number, (place, values) in enumerate(records, 1):
        where = f"{name}, {place}"
        if any(isinstance(value, dict | bytes) for value in values):
            raise StudyError(f"{where}: the value is not text. Set the column to a path such as news.body.")
        text, label, given = ("" if v is None or v != v else str(v) for v in [*values, None, None][:3])
        if len(text) > MAX_RECORD:
            raise too_long(where)
        # JSON can spell half of a surrogate pair, which Arrow cannot store.
        text, label = (SURROGATE.sub("\ufffd", value) for value in (text, label))
        if (given := given.strip().lower()) and given not in SPLITS:
            raise StudyError(f"{where}: the split is {given!r}, not train, dev or test.")
        yield Row(where, text, f"{name.rpartition('/')[2]}:{number}", label, SPLITS.get(given, split))


def _named_splits(file: File) -> set[str]:
    return {SPLITS[word] for word in re.split(r"[^a-z]+", file.path.name.lower()) if word in SPLITS}


def split_of(file: File) -> str | None:
    """The split that the file's name gives, or else its folder's."""
    named = _named_splits(file)
    return min(named) if len(named) == 1 else SPLITS.get(PurePosixPath(file.name).parent.name.lower())


def _labelled_rows(files: list[File], columns: Sequence[Column]) -> Iterator[Row]:
    paths = {file: PurePosixPath(file.name) for file in files}
    raw = {p.parent / "raw" for path in paths.values() for p in path.parents if p.name.lower() in SPLITS}
    files = [file for file in files if raw.isdisjoint(paths[file].parents)]
    tables = [file for file in files if file.kind in TABLES]
    folders = {paths[file].parent for file in files if file.kind == ".txt" or not tables}
    if len(folders) > 1 and tables:
        raise StudyError(
            f"{tables[0].name} lies among folders of text files. Set pattern to choose which to read."
        )
    if len(folders) > 1:
        yield from _class_folders(files)
        return
    for file in tables or files:
        if not tables and len(files) > 1 and not _named_splits(file):
            raise StudyError(f"{file.name}: all files are in one folder, so there is a single class.")
        yield from _rows(file.name, read_records(file, columns), split_of(file))


def _class_folders(files: list[File]) -> Iterator[Row]:
    paths = [file.name.split("/") for file in files]
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    # A class may itself be called Training or Test; a split has class folders below it.
    has_splits = any(parts[shared].lower() in SPLITS and len(parts) > shared + 2 for parts in paths)
    for file, parts in zip(files, paths, strict=True):
        inside = parts[shared + has_splits :]
        if len(inside) < 2:
            raise StudyError(f"{file.name} is in no class folder. Move it, or set pattern.")
        if (text := file.text(MAX_RECORD)) is None:
            raise too_long(file.name)
        split = SPLITS.get(parts[shared].lower()) if has_splits else None
        yield Row(file.name, text, "/".join(inside), inside[0], split)


def _load(path: str | Path, config: str | None, revision: str | None, split: str | None) -> Any:
    try:
        return load_dataset(Path(path).as_posix(), config, split=split, revision=revision)
    except Exception as error:  # the hub's client, its transport and the builders share no base class
        raise StudyError(f"{path} was not found on disk, and did not load from the hub: {error}") from error


def _hub_split(
    name: str, data: Dataset, columns: Sequence[Column], split: str | None = None
) -> Iterator[Row]:
    batches = data.select_columns(needed(data.column_names, columns)).with_format("arrow").iter(1000)
    return _rows(name, pick(name, arrow_items(batches, data.features), columns), split)


def _hub_rows(path: str | Path, splits: dict[str, Dataset], columns: Sequence[Column]) -> Iterator[Row]:
    for name in [name for name in splits if name in SPLITS] or splits:
        rows = list(_hub_split(f"{path}/{name}", splits[name], columns, SPLITS.get(name)))
        # Benchmarks publish their test split without its labels.
        if name != "test" or any(row.label for row in rows):
            yield from rows


@cache
def _temporary() -> TemporaryDirectory[str]:
    """One folder for this process, removed when it ends."""
    return TemporaryDirectory(prefix="nepali-study-", ignore_cleanup_errors=True)


@contextmanager
def _workspace(scratch: str | Path | None) -> Iterator[Path]:
    parent = Path(scratch or _temporary().name)
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="reading-", dir=parent, ignore_cleanup_errors=True) as work:
        yield Path(work)


def _store(texts: Iterable[str], work: Path) -> Dataset:
    """Stream texts to an Arrow file named after its content, so that no cache keyed on it can go stale."""
    draft, schema = work / "corpus.arrow", pa.schema({"text": pa.string()})
    with pa.OSFile(str(draft), "wb") as sink, pa.ipc.new_stream(sink, schema) as writer:
        batch, size = [], 0
        for text in texts:
            batch.append(text)
            if (size := size + len(text) + 100) > 2_000_000:
                writer.write_batch(pa.record_batch([batch], schema=schema))
                batch, size = [], 0
        writer.write_batch(pa.record_batch([batch], schema=schema))
    with draft.open("r+b") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        os.fsync(stream.fileno())
    final = work.parent / f"corpus-{digest[:20]}.arrow"
    if not final.exists():
        draft.replace(final)
    return Dataset.from_file(str(final))
