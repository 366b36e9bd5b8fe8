"""What a notebook holds: its parameters, the results of earlier notebooks, and a place for its own."""

import shutil
from collections.abc import Callable, Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from nepali_study import jobs, profiles, progress, records, storage
from nepali_study.errors import StudyError
from nepali_study.outputs import Outputs
from nepali_study.params import RELEASED
from nepali_study.project import OPTIONAL, resolve, shown
from nepali_study.records import Record
from nepali_study.storage import Artifact

CARD = "README.md"  # made from the records, and so no part of a model's digest


@cache
def _read_record(path: Path, *version: int) -> Record:
    return records.read(path)


def _parameters(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """A notebook's parameters. Under papermill, any plain value set before `Study` was meant as one."""
    values = {name: namespace[name] for name in ["extends", *profiles.SECTIONS] if name in namespace}
    if not progress.interactive():
        for name, value in takewhile(lambda item: item[0] != "Study", namespace.items()):
            plain = isinstance(value, str | int | float | dict | list)
            if plain and not name.startswith(("_", "PAPERMILL_")) and name not in ("In", "Out"):
                values[name] = value
    return values


class Study:
    def __init__(self, notebook: str, namespace: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.params = profiles.validate(profiles.inherit(_parameters(namespace)))
        if notebook in OPTIONAL and getattr(self.params, OPTIONAL[notebook]) is None:
            raise StudyError(f"{notebook} needs the section `{OPTIONAL[notebook]}` in the parameters.")
        self.outputs = Outputs(self.params)
        self.work = resolve(self.params.run.work)
        self.floats: dict[str, str] = {}  # the LaTeX that includes each exhibit shown so far
        self._written: dict[str, None] = {}
        self.outputs.conflicts()  # before the lock, which a refused notebook must not keep
        self.outputs.lock()
        self.outputs.begin(notebook)

    def run(
        self, name: str, function: Callable[..., dict[str, Any]], /, repeat: int = 0, **arguments: Any
    ) -> Record:
        """Run a job, or take it from the work folder, and save its record. A repeat takes a later seed."""
        run = self.params.run.model_copy(update={"seed": self.params.run.seed + repeat})
        return self._save(jobs.execute(name, function, arguments, run, self.work))

    def make(self, name: str, function: Callable[..., dict[str, Any]], /, **arguments: Any) -> Artifact:
        """Run a job for its files."""
        return self.product(self.run(name, function, **arguments))

    def reuse(self, trained: str, saved: str, **arguments: Any) -> bool:
        """Take over a kept model and its two records, if these same arguments and inputs made it."""
        paths = [self.outputs.path / f"records/{self.notebook}/{name}.json" for name in (trained, saved)]
        if not all(path.exists() for path in paths):
            return False
        (first, second), inputs = map(records.read, paths), dict[str, str]()
        wanted = (jobs.describe(arguments, inputs), inputs, self.params.run.seed)
        folder = self.outputs.path / str(second.kept)
        whole = first.digest in second.inputs.values() and storage.digest(folder, CARD) == second.digest
        if not whole or (first.parameters, first.inputs, first.seed) != wanted:
            return False
        for path in [*paths, *(folder / name for name in storage.files_in(folder))]:
            self._claim(path.relative_to(self.outputs.path).as_posix())
        return True

    def encoder(self, name: str) -> Artifact:
        """An encoder by its name in the parameters: the study's own, a hub model or a folder."""
        if name in self.params.pretraining.recipes:
            return self.input("04_pretraining", f"train/{name}")
        if name == RELEASED:
            return self.input("07_adaptation", "model")
        if self.params.adaptation and name in self.params.adaptation.encoders:
            adapted = self.params.adaptation.encoders[name].adapt
            return self.input("07_adaptation", f"encoder/{name}/{'adapt' if adapted else 'convert'}")
        from nepali_study.data import sources

        return sources.model(name)

    def keep(self, record: Record, folder: str) -> Artifact:
        """Copy a job's files to the output folder, where users and later notebooks read them."""
        source = self.work / record.key / "out"
        for name in storage.files_in(source):
            with (source / name).open("rb") as old, storage.atomic(self._claim(f"{folder}/{name}")) as new:
                shutil.copyfileobj(old, new)
        self._save(record.model_copy(update={"kept": folder}))
        return Artifact(f"{self.notebook}/{record.name}", self.outputs.path / folder, record.digest)

    def product(self, record: Record) -> Artifact:
        """The files of a job that this notebook ran."""
        return Artifact(f"{self.notebook}/{record.name}", self.work / record.key / "out", record.digest)

    def input(self, notebook: str, name: str) -> Artifact:
        """The files of an earlier notebook's job, by the job's name or the folder that keeps them."""
        for record in self.records(notebook).values():
            if name in (record.kept, record.name):
                path = self.outputs.path / record.kept if record.kept else self.work / record.key / "out"
                if storage.digest(path, CARD) == record.digest:
                    return Artifact(f"{notebook}/{record.name}", path, record.digest)
        raise StudyError(f"The {name} that {notebook} makes is missing or altered. Run {notebook} first.")

    def records(self, notebook: str) -> dict[str, Record]:
        """A notebook's records by name, in the order of its jobs, if they rest on today's inputs."""
        found = self._read(notebook)
        inputs = {name: digest for record in found.values() for name, digest in record.inputs.items()}
        for earlier in self.outputs.notebooks().keys() & {name.partition("/")[0] for name in inputs}:
            for record in self._read(earlier).values():
                if inputs.get(f"{earlier}/{record.name}", record.digest) != record.digest:
                    raise StudyError(f"{earlier} has changed since {notebook} ran. Run {notebook} again.")
        return found

    def has(self, notebook: str) -> bool:
        return bool(self.outputs.notebooks().get(notebook, {}).get("finished"))

    def _read(self, notebook: str) -> dict[str, Record]:
        entry = self.outputs.notebooks().get(notebook, {})
        files = list(self._written) if notebook == self.notebook else entry.get("files", [])
        paths = [self.outputs.path / name for name in files if name.startswith("records/")]
        if not (notebook == self.notebook or (entry.get("finished") and all(p.exists() for p in paths))):
            self.outputs.unlock()  # so that the notebook named here can run
            raise StudyError(
                f"Run {notebook} first, to its end: {shown(self.outputs.path)} lacks its results."
            )
        found = (_read_record(path, path.stat().st_mtime_ns, path.stat().st_ino) for path in paths)
        return {record.name: record for record in found}

    def write(self, name: str, content: bytes) -> None:
        storage.write(self._claim(name), content)

    def finish(self) -> None:
        """Declare this notebook's results complete, and free the output folder for the next."""
        self.outputs.lock()
        self.outputs.finish(self.notebook, list(self._written))
        self.outputs.unlock()

    def _claim(self, name: str) -> Path:
        self.outputs.lock()  # a cell may be run again after the last one
        path = self.outputs.claim(self.notebook, name)
        self._written[name] = None
        return path

    def _save(self, record: Record) -> Record:
        self.write(f"records/{self.notebook}/{record.name}.json", storage.to_json(record.model_dump()))
        return record
