"""A run record: what one job was given, where it ran, and what it found."""

import json
import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil
from pydantic import BaseModel

from nepali_study.errors import StudyError
from nepali_study.project import PACKAGE, shown

FORMAT = 1
LIBRARIES = [
    *("torch", "transformers", "tokenizers", "accelerate", "datasets", "sentencepiece"),
    *("numpy", "pandas", "scikit-learn", "scipy", "statsmodels", "regex"),
    *("gensim", "seqeval", "uroman"),
]


class Record(BaseModel):
    format: int = FORMAT
    name: str
    job: str  # the function that ran
    key: str  # its entry in the work folder
    parameters: dict[str, Any]
    seed: int
    inputs: dict[str, str]  # the digest of everything that it read
    digest: str  # of the files that it wrote
    kept: str | None = None  # where the output folder holds a copy of those files
    commit: str | None
    versions: dict[str, str]
    hardware: dict[str, Any]
    started: str
    seconds: float
    results: dict[str, Any]


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        values = json.loads(path.read_bytes())
        newer = values["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise StudyError(f"{shown(path)} is damaged, or was not written by nepali-study.") from None
    if newer:
        raise StudyError(f"{shown(path)} has format {values['format']}. Upgrade nepali-study to read it.")
    return values


def read(path: Path) -> Record:
    return Record.model_validate(read_versioned(path))


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in LIBRARIES}


def commit() -> str | None:
    """The commit of this code, marked if the package differs from it. A plain wheel has none."""
    if not (PACKAGE.parent / ".git").exists():
        origin = json.loads(metadata.distribution("nepali-study").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, text=True).stdout.strip()

    try:
        return git("rev-parse", "HEAD") + ("+changes" if git("status", "--porcelain", ".") else "")
    except FileNotFoundError:
        return None


def hardware() -> dict[str, Any]:
    info = Path("/proc/cpuinfo")  # on Linux, `platform` knows only the instruction set
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": names[0] if names else platform.processor(),
        "cores": cores(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30, 1),
    }


def cores() -> int:
    """The cores that this process may use, which on a shared machine are not all of them."""
    from joblib import cpu_count

    return cpu_count()
