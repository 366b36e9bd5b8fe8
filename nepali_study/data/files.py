"""Find, unpack and open a source's files, within stated limits."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

import chardet
import pyarrow as pa

from nepali_study.errors import StudyError

MAX_RECORD = 10_000_000  # characters
MAX_MEMBERS = 1_000_000
MAX_RATIO = 100
FREE_EXPANSION = 50_000_000  # bytes that any file may grow to, however small

OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path, _: pa.input_stream(path, compression="zstd"),
}
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
# Left to choose among legacy code pages too, a detector takes slightly damaged Nepali for Russian.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    pa.ArrowException,
)


@dataclass(frozen=True)
class File:
    """A file on disk, with the path inside its source by which the user knows it."""

    path: Path
    name: str
    encoding: str | None = None

    @property
    def kind(self) -> str:
        """The suffix under any compression: `.csv` for `news.CSV.gz`."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in OPENERS else name).suffix

    def binary(self) -> IO[bytes]:
        return OPENERS.get(self.path.suffix.lower(), open)(self.path, "rb")

    @contextmanager
    def reading(self, *also: type[Exception]) -> Iterator[None]:
        """Turn a library's complaint about this file into a message that names it."""
        try:
            yield
        except (*DAMAGE, *also) as error:
            raise StudyError(f"{self.name} cannot be read: {error}") from error

    def check_expansion(self, size: int) -> None:
        if size > FREE_EXPANSION and size > MAX_RATIO * self.path.stat().st_size:
            raise StudyError(
                f"{self.name} expands to over {MAX_RATIO} times its size, which is the limit. "
                "If you trust it, unpack it yourself or save it as plain CSV."
            )

    def check_record(self, size: int, where: str) -> None:
        if size > MAX_RECORD:
            raise StudyError(f"{self.name}, {where}: over the limit of {MAX_RECORD:,} characters. Split it.")

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Decoded lines with their ends. A byte that does not decode becomes U+FFFD."""
        with self.reading(LookupError, UnicodeError):
            with self.binary() as stream:
                encoding = self.encoding or _detect(stream.read(16_384))
            if encoding is None:
                raise StudyError(
                    f"{self.name} is not a text file. Save it as UTF-8 text or CSV, or set pattern."
                )
            with io.TextIOWrapper(self.binary(), encoding, "replace", newline) as text:
                size = 0
                for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD + 1), ""), 1):
                    size += len(line)
                    self.check_record(len(line), f"line {number}")
                    if self.path.suffix.lower() in OPENERS:
                        self.check_expansion(size)
                    yield line.removeprefix("\ufeff") if number == 1 else line

    def text(self, limit: int) -> str | None:
        """The whole text with its own line ends, or None if it has more characters than the limit."""
        text = io.StringIO(newline="")
        for line in self.lines(newline=""):
            if text.write(line) and text.tell() > limit:
                return None
        return text.getvalue()


def _detect(head: bytes) -> str | None:
    return chardet.detect(head, include_encodings=UNICODE, no_match_encoding="utf-8")["encoding"]


def find_files(path: Path, pattern: str | None, encoding: str | None, unpack_to: Path) -> list[File]:
    """The file itself, or the files of a folder or archive in sorted order."""
    if not path.exists():
        raise StudyError(f"{path} was not found (looked in {path.absolute().parent}).")
    root, source = path, File(path, path.name, encoding)
    if not path.is_dir():
        if source.kind not in ARCHIVES:
            return [source]
        root = unpack_to
        with source.reading(RuntimeError):  # what zipfile raises for a password or an unknown method
            (_unzip if source.kind == ".zip" else _untar)(source, root)
    glob = (pattern or "**").replace("\\", "/")
    if _escapes(glob):
        raise StudyError(f"pattern {pattern!r} must be relative to {path} and stay inside it.")
    with source.reading(ValueError):
        found = {file.relative_to(root).parts for file in root.glob(glob + "/*" * glob.endswith("**"))}
    names = [
        "/".join(parts) for parts in sorted(found) if not any(p.lower().startswith(CLUTTER) for p in parts)
    ]
    files = [File(root / name, name, encoding) for name in names if (root / name).is_file()]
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
    with zipfile.ZipFile(archive.path) as zipped:
        size = 0
        for count, member in enumerate(zipped.infolist(), 1):
            size += member.file_size
            _check_member(archive, member.filename, count, size)
        zipped.extractall(root)


def _untar(archive: File, root: Path) -> None:
    with tarfile.open(archive.path) as tar:
        size = 0
        for count, member in enumerate(tar, 1):
            size += member.size
            _check_member(archive, member.name, count, size)
            # With no symbolic links on disk, no later member can be led out of the folder.
            if member.isfile() or member.islnk():
                tar.extract(member, root, set_attrs=False, filter="data")
