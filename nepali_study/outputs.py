"""The output folder. Its manifest says which parameters made it and which notebook wrote each file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nepali_study import records, storage
from nepali_study.errors import StudyError
from nepali_study.params import Params
from nepali_study.project import NEEDS, NOTEBOOKS, resolve, shown

_HOLDER = "NEPALI_STUDY_LOCK"  # lets the command's kernels, and a cell run twice, share its lock
# Hours of training, which `Study.reuse` checks against the new parameters before it trains again.
_RELEASE = ("model/", "records/07_adaptation/release/")
_locks: dict[Path, FileLock] = {}


def _differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{place}.{key}" if place else key)
    elif old != new:
        yield place


class Outputs:
    def __init__(self, params: Params) -> None:
        self.params = params
        self.path = resolve(params.run.output or f"outputs/{params.run.name}")
        self._manifest = self.path / "manifest.json"

    def lock(self) -> None:
        """Keep other runs out. The system frees the lock when this process ends, however it ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        if os.environ.get(_HOLDER) == str(self.path):
            return
        lock = FileLock(self.path / ".lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise StudyError(
                f"Another run is using {shown(self.path)}. Wait for it, or choose another output folder. "
                "An open notebook holds the folder until its last cell has run or its kernel stops."
            ) from None
        _locks[self.path] = lock
        os.environ[_HOLDER] = str(self.path)

    def unlock(self) -> None:
        if lock := _locks.pop(self.path, None):
            os.environ.pop(_HOLDER, None)
            lock.release()

    def notebooks(self) -> dict[str, dict[str, Any]]:
        return records.read_versioned(self._manifest)["notebooks"] if self._manifest.exists() else {}

    def _save(self, notebooks: dict[str, dict[str, Any]]) -> None:
        # Where the run's files go is no part of its results, and may name the user's folders.
        parameters = self.params.model_dump(mode="json")
        parameters["run"] = {key: parameters["run"][key] for key in ("name", "seed")}
        ordered = dict(sorted(notebooks.items()))
        manifest = {"format": records.FORMAT, "parameters": parameters, "notebooks": ordered}
        storage.write(self._manifest, storage.to_json(manifest))

    def conflicts(self) -> list[str]:
        """Notebooks whose results here came from other parameters. Refused without `run.replace`."""
        if not self._manifest.exists():
            return []
        old = Params.model_validate(records.read_versioned(self._manifest)["parameters"])
        changed = list(_differences(old.model_dump(exclude={"run"}), self.params.model_dump(exclude={"run"})))
        changed += ["run.seed"] * (old.run.seed != self.params.run.seed)
        sections = {place.partition(".")[0] for place in changed}
        outdated = [
            name
            for name, entry in self.notebooks().items()
            if any(file.startswith(("records/", "tables/")) for file in entry["files"])
            and sections & {"run"}.union(*(NOTEBOOKS[other] for other in [name, *NEEDS[name]]))
        ]
        if outdated and not self.params.run.replace:
            raise StudyError(
                f"{shown(self.path)} holds results of other parameters ({', '.join(changed[:5])}). "
                "To keep them, choose another folder with --output (in a notebook: run.name). "
                f"To replace those of {', '.join(outdated)}, add --replace (in a notebook: run.replace)."
            )
        return outdated

    def begin(self, notebook: str) -> None:
        outdated = self.conflicts()
        notebooks = self.notebooks()
        for name in outdated:
            spared = [file for file in notebooks[name]["files"] if file.startswith(_RELEASE)]
            self._remove(notebooks, name, keep=set(spared))
            if spared:
                notebooks[name] = {"finished": False, "files": spared}
        # 10_plots redraws from every record, so it lags behind whichever notebook runs again.
        for name in (notebook, "10_plots"):
            if name in notebooks:
                notebooks[name]["finished"] = False
        self._save(notebooks)

    def _remove(self, notebooks: dict[str, dict[str, Any]], notebook: str, keep: set[str]) -> None:
        """Delete the files of a notebook, but for `keep` and those that another one wrote too."""
        files = notebooks.pop(notebook, {"files": []})["files"]
        for name in set(files).difference(keep, *(entry["files"] for entry in notebooks.values())):
            if (self.path / name).resolve().is_relative_to(self.path.resolve()):
                (self.path / name).unlink(missing_ok=True)

    def claim(self, notebook: str, name: str) -> Path:
        """The path for a file that the notebook is about to write, unless someone else's file is there."""
        notebooks = self.notebooks()
        path = self.path / name
        if path.exists() and not any(name in entry["files"] for entry in notebooks.values()):
            raise StudyError(f"{shown(path)} was not written by this study. Move it, or use another folder.")
        entry = notebooks.setdefault(notebook, {"finished": False, "files": []})
        if name not in entry["files"]:
            entry["files"].append(name)
            self._save(notebooks)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def finish(self, notebook: str, written: list[str]) -> None:
        """Mark the notebook as finished, and drop what only an earlier run of it wrote."""
        notebooks = self.notebooks()
        executed = f"notebooks/{notebook}.ipynb"  # the command writes this one
        files = written + [executed] * (executed in notebooks.get(notebook, {}).get("files", []))
        self._remove(notebooks, notebook, keep=set(files))
        self._save(notebooks | {notebook: {"finished": True, "files": files}})
