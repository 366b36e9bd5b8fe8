"""Running a function once for each combination of its arguments, inputs, code and libraries."""

import hashlib
import json
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel

from nepali_study import launch, progress, records, storage
from nepali_study.params import Run
from nepali_study.project import PACKAGE
from nepali_study.records import Record
from nepali_study.storage import Artifact

# Read on import, so that a file edited under a live kernel is not mistaken for the code that runs.
_SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in PACKAGE.glob("*/*.py")
}
_ON_DEVICE = {*launch.SHARED, "embed", "word_bits", "ask_encoder"}  # their results depend on it
_IMPORT = re.compile(r"(?:from|import) (nepali_study[\w.]*)(?: import (\([^)]*\)|.*))?")


@dataclass
class Job:
    """What a job's function is given beside its own arguments."""

    name: str
    out: Path  # empty at the start; its files are the job's product
    scratch: Path  # survives an interruption; removed at the end
    run: Run
    earlier_seconds: float = 0  # set on resuming: time spent before the interruption

    def cleared_scratch(self) -> Path:
        """For a job that starts over, and has no use for what an interrupted attempt left."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)
        return self.scratch


def code_digest(module: str, sources: dict[str, str] = _SOURCES) -> str:
    """A digest of a module and of all that it imports from the package's folders."""
    found: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name in sources and name not in found:
            found[name] = sources[name]
            for parent, names in _IMPORT.findall(sources[name]):
                waiting += [parent, *(f"{parent}.{child}" for child in re.findall(r"\w+", names))]
    return hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest()


def describe(value: Any, inputs: dict[str, str]) -> Any:
    """An argument as JSON. An artifact stands there by name, and its digest is added to `inputs`."""
    if isinstance(value, Artifact):
        inputs[value.name] = value.digest
        return value.name
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, dict):
        return {key: describe(item, inputs) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [describe(item, inputs) for item in value]
    return value


def execute(
    name: str, function: Callable[..., dict[str, Any]], arguments: dict[str, Any], run: Run, work: Path
) -> Record:
    """The record of `function(job, **arguments)`, from the work folder if it has finished there."""
    if function.__module__ not in _SOURCES:
        raise ValueError(f"{function.__name__} is not in the package, so changes to it would go unnoticed")
    inputs: dict[str, str] = {}
    parameters = describe(arguments, inputs)
    versions = records.versions()
    machine = [run.device, run.precision, run.compile, run.processes] * (function.__name__ in _ON_DEVICE)
    identity = [parameters, inputs, run.seed, machine, code_digest(function.__module__), versions]
    key = f"{function.__name__}-{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:20]}"
    entry = work / key
    job = Job(name, entry / "out", entry / "scratch", run)
    entry.mkdir(parents=True, exist_ok=True)
    (entry / ".gitignore").write_bytes(b"*\n")
    with FileLock(entry / ".lock"):
        if (entry / "record.json").exists():
            record = records.read(entry / "record.json")
            if record.digest == storage.digest(job.out):
                return record.model_copy(update={"name": name})
        shutil.rmtree(job.out, ignore_errors=True)
        job.out.mkdir()
        job.scratch.mkdir(exist_ok=True)
        progress.say(f"  {name}")
        started, clock, commit = datetime.now(UTC), time.perf_counter(), records.commit()
        results = json.loads(storage.to_json(launch.call(function, job, arguments)))
        record = Record(
            name=name,
            job=function.__name__,
            key=key,
            parameters=parameters,
            seed=run.seed,
            inputs=inputs,
            digest=storage.digest(job.out),
            commit=commit,
            versions=versions,
            hardware=records.hardware() | results.pop("hardware", {}),
            started=started.isoformat(timespec="seconds"),
            seconds=round(job.earlier_seconds + time.perf_counter() - clock, 2),
            results=results,
        )
        storage.write(entry / "record.json", storage.to_json(record.model_dump()))
        shutil.rmtree(job.scratch, ignore_errors=True)
    return record
