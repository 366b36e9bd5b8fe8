"""From a name in the parameters to files on this machine, with a digest of what they hold."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import pooch
import yaml
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars

from nepali_study import progress, project, storage
from nepali_study.errors import StudyError
from nepali_study.params import Source
from nepali_study.storage import Artifact

HERE = Path(__file__).parent
CATALOGUE: dict[str, dict[str, Any]] = yaml.safe_load((HERE / "catalogue.yaml").read_bytes())
_TOKENIZER_FILES = ["*.json", "*.txt", "*.model"]
T = TypeVar("T")

pooch.get_logger().setLevel("WARNING")


@dataclass(frozen=True)
class Located(Artifact):
    """A data source that is ready to read."""

    options: dict[str, Any] = field(default_factory=dict)  # for the readers
    pinned: bool = False  # the digest is that of its documents, and `verified` checks it


def data_folder() -> Path:
    return project.resolve(os.environ.get("NEPALI_STUDY_DATA") or pooch.os_cache("nepali-study"))


def download(url: str, file: str, sha256: str | None) -> Path:
    """The file in the data folder. One that is there already is never replaced, so nothing is written."""
    path = data_folder() / file
    if not path.exists():
        progress.say(f"  downloading {url}")
        try:
            pooch.retrieve(url, sha256, path.name, path.parent)
        except (OSError, ValueError) as error:
            raise StudyError(f"Could not download {url} ({error}). Save it as {path}.") from None
    elif sha256 and storage.digest(path) != sha256.lower():
        raise StudyError(f"{path} does not have the pinned SHA-256. Delete it to download {url} again.")
    return path


def _file(name: str, sha256: str | None = None) -> Path | None:
    """The file or folder that a catalogue name, URL or path stands for."""
    if entry := CATALOGUE.get(name):
        if "package" in entry:
            return HERE / entry["package"]
        if "files" in entry:
            for file, digest in entry["files"].items():
                download(f"{entry['url']}/{file}", f"{entry['folder']}/{file}", digest)
            return data_folder() / entry["folder"]
        return download(entry["url"], entry["file"], entry.get("sha256"))
    if name.startswith(("http://", "https://")):
        folder = hashlib.sha256(name.encode()).hexdigest()[:16]
        file = PurePosixPath(unquote(urlsplit(name).path).replace("\\", "/")).name.strip(".") or "data.txt"
        return download(name, f"downloads/{folder}/{file}", sha256)
    return project.resolve(name) if project.resolve(name).exists() else None


def _snapshot(name: str, kind: str, patterns: list[str]) -> Path:
    """Some files of a hub repository, in a folder that is named after its commit."""
    if not progress.console().isatty():
        disable_progress_bars()
    try:
        return Path(snapshot_download(name, repo_type=kind, allow_patterns=patterns, ignore_patterns="*/*"))
    except Exception as error:  # the hub's client and its transport share no base class
        reason = str(error).strip().partition("\n")[0]
        raise StudyError(f"{name} is not on disk, and no such {kind} came from the hub: {reason}") from None


def dataset(source: Source) -> Located:
    from nepali_study.data.readers import is_hub_id

    options = source.model_dump(include=Source.model_fields.keys() - {"path", "sha256"}, exclude_none=True)
    entry = CATALOGUE.get(source.path, {})
    if path := _file(source.path, source.sha256):
        pinned = "documents" in entry and not options
        listed = "files" in entry and hashlib.sha256(storage.to_json(entry["files"])).hexdigest()
        digest = entry["documents"] if pinned else listed or storage.digest(path)
        return Located(source.path, path, digest, entry.get("read", {}) | options, pinned)
    if not is_hub_id(source.path) or project.resolve(source.path).parent.exists():
        raise StudyError(f"{source.path} does not exist. Paths start from {project.root()}.")
    commit = _snapshot(source.path, "dataset", ["README.md"]).name
    return Located(source.path, Path(source.path), commit, options | {"revision": commit})


def model(name: str, weights: bool = True) -> Artifact:
    """An encoder, or with `weights=False` only a tokenizer. No code is fetched."""
    if path := _file(name):
        if weights and not (path / "config.json").is_file():
            raise StudyError(f"{name} is not a model folder: it has no config.json.")
        return Artifact(name, path, storage.digest(path))
    path = _snapshot(name, "model", _TOKENIZER_FILES + ["*.safetensors"] * weights)
    if weights and not any(path.glob("*.safetensors")):
        path = _snapshot(name, "model", ["pytorch_model*.bin"])  # transformers reads only tensors from it
    return Artifact(name, path, path.name)


def verified(source: Located, documents: Iterable[T]) -> Iterator[T]:
    """The documents, and after the last an error if they are not the pinned ones. Order does not count."""
    total = 0
    for document in documents:
        if source.pinned:
            content = document if isinstance(document, str) else json.dumps(document, ensure_ascii=False)
            total += int.from_bytes(hashlib.sha256(content.encode()).digest())
        yield document
    if source.pinned and (found := f"{total % 2**256:064x}") != source.digest:
        raise StudyError(
            f"{source.path} does not hold the pinned documents (their digest is {found}). "
            f"Delete it to download {CATALOGUE[source.name]['url']} again."
        )
