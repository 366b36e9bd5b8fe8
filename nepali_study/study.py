"""What a notebook holds: its parameters, the results of earlier notebooks, and a place for its own."""

import shutil
from collections.abc import Callable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from nepali_study import jobs, profiles, progress, records, storage
from nepali_study.errors import StudyError
from nepali_study.outputs import Outputs
from nepali_study.project import resolve, shown
from nepali_study.records import Record
from nepali_study.storage import Artifact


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
        self.outputs = Outputs(self.params)
        self.work = resolve(self.params.run.work)
        self._written: dict[str, None] = {}
        self.outputs.conflicts()  # before the lock, which a refused notebook must not keep
        self.outputs.lock()
        self.outputs.begin(notebook)

    def run(self, name: str, function: Callable[..., dict[str, Any]], /, **arguments: Any) -> Record:
        """Run a job, or take it from the work folder, and save its record."""
        return self._save(jobs.execute(name, function, arguments, self.params.run, self.work))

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
                if storage.digest(path) == record.digest:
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

    def _read(self, notebook: str) -> dict[str, Record]:
        entry = self.outputs.notebooks().get(notebook, {})
        files = list(self._written) if notebook == self.notebook else entry.get("files", [])
        paths = [self.outputs.path / name for name in files if name.startswith("records/")]
        if not (notebook == self.notebook or (entry.get("finished") and all(p.exists() for p in paths))):
            self.outputs.unlock()  # so that the notebook named here can run
            raise StudyError(
                f"Run {notebook} first, to its end: {shown(self.outputs.path)} lacks its results."
            )
        return {record.name: record for record in map(records.read, paths)}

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
