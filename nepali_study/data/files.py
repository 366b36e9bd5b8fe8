"""Find, unpack and open a source's files, within stated limits."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

import chardet
import pyarrow as pa

from nepali_study.errors import StudyError

MAX_RECORD = 10_000_000  # characters
MAX_JSON = 50_000_000  # characters; unlike JSON Lines, a JSON document is parsed whole
MAX_MEMBERS = 1_000_000
MAX_RATIO = 100
FREE_EXPANSION = 50_000_000  # bytes that any file may grow to, however small

OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path, _: pa.input_stream(path, compression="zstd"),
}
ARCHIVES = (".zip", ".tar")
UNSUPPORTED = (".xls", ".ods", ".doc", ".docx", ".pdf", ".rar", ".7z", ".pkl", ".pickle")
# Left to choose among legacy code pages too, a detector takes slightly damaged Nepali for Russian.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    """A file on disk, with the path inside its source by which the user knows it."""

    path: Path
    name: str
    encoding: str | None = None

    @property
    def kind(self) -> str:
        """The suffix under any compression: `.csv` for `news.CSV.gz`."""
        name = PurePosixPath(self.name.lower().replace(".tgz", ".tar.gz"))
        return (name.with_suffix("") if name.suffix in OPENERS else name).suffix

    def binary(self) -> IO[bytes]:
        return OPENERS.get(self.path.suffix.lower(), open)(self.path, "rb")

    @contextmanager
    def reading(self, *also: type[Exception]) -> Iterator[None]:
        """Turn a library's complaint about this file into a message that names it."""
        try:
            yield
        except (*DAMAGE, pa.ArrowException, *also) as error:
            raise StudyError(f"{self.name} cannot be read: {error}") from error

    def check_expansion(self, size: int) -> None:
        if size > FREE_EXPANSION and size > MAX_RATIO * self.path.stat().st_size:
            raise StudyError(
                f"{self.name} expands to over {MAX_RATIO} times its size, which is the limit. "
                "If you trust it, unpack it yourself or save it as plain CSV."
            )

    def check_compression(self) -> None:
        """Measure a compressed file in small pieces, before any parser can be made to hold it."""
        if self.path.suffix.lower() in OPENERS:
            with self.reading(), self.binary() as stream:
                for size in accumulate(map(len, iter(lambda: stream.read(1 << 20), b""))):
                    self.check_expansion(size)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Decoded lines with their ends. A byte that does not decode becomes U+FFFD."""
        limit = MAX_JSON if self.kind == ".json" else MAX_RECORD
        with self.reading(LookupError, UnicodeError):
            encoding = self.encoding or self._detect()
            if encoding is None or self.kind in UNSUPPORTED:
                raise StudyError(f"{self.name} is not a format that is read. Use text, CSV, xlsx or zip.")
            with self.binary() as stream, io.TextIOWrapper(stream, encoding, "replace", newline) as text:
                for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
                    if len(line) > limit:
                        raise too_long(f"{self.name}, line {number}", limit)
                    yield line.removeprefix("\ufeff") if number == 1 else line

    def text(self, limit: int) -> str | None:
        """The whole text with its own line ends, or None if it has more characters than the limit."""
        text = io.StringIO(newline="")
        for line in self.lines(newline=""):
            if text.write(line) and text.tell() > limit:
                return None
        return text.getvalue()

    def _detect(self) -> str | None:
        with self.binary() as stream:
            head = stream.read(4096)
        return chardet.detect(head, include_encodings=UNICODE, no_match_encoding="utf-8")["encoding"]


def too_long(where: str, limit: int = MAX_RECORD) -> StudyError:
    return StudyError(f"{where}: over the limit of {limit:,} characters. Save one document to a line.")


def find_files(path: Path, pattern: str | None, encoding: str | None, unpack_to: Path) -> list[File]:
    """The file itself, or the files of a folder or archive in sorted order."""
    if not path.exists():
        raise StudyError(f"{path} was not found (looked in {path.absolute().parent}).")
    root, source = path, File(path, path.name, encoding)
    if not path.is_dir():
        source.check_compression()
        if source.kind not in ARCHIVES:
            return [source]
        root = unpack_to
        with source.reading(RuntimeError, UnicodeError):  # a password; names in a legacy code page
            (_unzip if source.kind == ".zip" else _untar)(source, root)
    glob = (pattern or "**").replace("\\", "/")
    if _escapes(glob):
        raise StudyError(f"pattern {pattern!r} must be relative to {path} and stay inside it.")
    with source.reading(ValueError):
        found = {file.relative_to(root).parts for file in root.glob(glob + "/*" * glob.endswith("**"))}
    files = [
        # Names are read as UTF-8 whatever the locale, since they become labels.
        File(root.joinpath(*parts), os.fsencode("/".join(parts)).decode(errors="replace"), encoding)
        for parts in sorted(found)
        if not any(part.lower().startswith(CLUTTER) for part in parts) and root.joinpath(*parts).is_file()
    ]
    for file in files:
        file.check_compression()
    if not files:
        top = ", ".join(sorted(entry.name for entry in root.glob("*"))[:5]) or "nothing"
        raise StudyError(f"{path} has no files that match pattern {glob!r}. At its top it holds: {top}.")
    return files


def _escapes(name: str) -> bool:
    path = PureWindowsPath(name)  # knows both separators, and drives
    return bool(path.anchor) or ".." in path.parts


def _check_member(archive: File, name: str, count: int, size: int) -> None:
    archive.check_expansion(size)
    if count > MAX_MEMBERS:
        raise StudyError(
            f"{archive.name} holds over {MAX_MEMBERS:,} files. If you trust it, unpack it yourself."
        )
    if _escapes(name):
        raise StudyError(f"{archive.name} is refused: {name} would be written outside its folder.")


def _unzip(archive: File, root: Path) -> None:
    # macOS writes UTF-8 names without the flag that says so.
    with archive.binary() as stream, zipfile.ZipFile(stream, metadata_encoding="utf-8") as zipped:
        size = 0
        for count, member in enumerate(zipped.infolist(), 1):
            size += member.file_size
            _check_member(archive, member.filename, count, size)
        zipped.extractall(root)


def _untar(archive: File, root: Path) -> None:
    with archive.binary() as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        size = 0
        for count, member in enumerate(tar, 1):
            size += member.size
            _check_member(archive, member.name, count, size)
            # No symbolic link reaches the disk, so none can lead a later member out of the folder.
            if member.isfile() or (member.islnk() and (root / member.linkname).is_file()):
                tar.extract(member, root, set_attrs=False, filter="data")
