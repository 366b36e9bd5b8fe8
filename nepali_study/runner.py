"""Running the notebooks with papermill, one fresh kernel each."""

import re
import time
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from papermill.iorw import load_notebook_node

from nepali_study import preflight, progress, project, storage
from nepali_study.errors import StudyError
from nepali_study.outputs import Outputs
from nepali_study.params import Params
from nepali_study.reporting import page


class _OwnKernel(AsyncKernelManager):
    """This interpreter, whatever the installed kernel called `python3` points to."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
        self.transport_encryption = "auto"

    async def _async_interrupt_kernel(self) -> None:
        """A shutdown starts with this. Our kernel is idle by then, and may log the signal as an error."""


def select(params: Params, only: list[str] | None) -> list[str]:
    names = {key: name for name in project.NOTEBOOKS for key in (name, name[:2], name[:2].lstrip("0"))}
    if unknown := [key for key in only or [] if key not in names]:
        raise StudyError(f"There is no notebook {unknown[0]}. Choose from {', '.join(project.NOTEBOOKS)}.")
    left_out = {name for name, section in project.OPTIONAL.items() if getattr(params, section) is None}
    return sorted({names[key] for key in only} if only else project.NOTEBOOKS.keys() - left_out)


def execute(name: str, params: Params) -> bytes:
    """The executed notebook."""
    # Hand over only what differs from the defaults, which would crowd the notebook's first screen.
    values = {"extends": None} | params.model_dump(mode="json", exclude_defaults=True)
    try:
        notebook = papermill.execute_notebook(
            load_notebook_node(str(project.find("notebooks", f"{name}.ipynb"))),
            None,
            values,
            kernel_name="python3",
            kernel_manager_class=_OwnKernel,
            progress_bar=False,
            request_save_on_cell_execute=False,
        )
    except DeadKernelError:
        raise StudyError(
            f"The kernel of {name} died. If memory ran out, set a smaller micro_batch."
        ) from None
    except papermill.PapermillExecutionError as error:
        if error.ename == "KeyboardInterrupt":
            raise KeyboardInterrupt from None
        if error.ename == "StudyError" or re.match(r"\[(Errno|WinError) \d+\]|.*os error \d+", error.evalue):
            raise StudyError(error.evalue) from None
        raise
    notebook.metadata.pop("papermill")  # it names the user's folders
    return nbformat.writes(notebook).encode()


def _report(outputs: Outputs) -> None:
    finished = [name for name, entry in outputs.notebooks().items() if entry["finished"]]
    names = [name for name in finished if (outputs.path / "notebooks" / f"{name}.ipynb").exists()]
    title = f"{outputs.params.data.language} encoder language models: the {outputs.params.run.name} run"
    storage.write(outputs.claim("10_plots", page.FILE), page.render(outputs.path, names, title))


def run(params: Params, only: list[str] | None = None) -> None:
    names = select(params, only)
    outputs = Outputs(params)
    outputs.conflicts()
    outputs.lock()
    try:
        preflight.check(params, names)
        began = time.monotonic()
        for number, name in enumerate(names, 1):
            progress.say(
                f"[{number}/{len(names)}] {name} ({progress.duration(time.monotonic() - began)} so far)"
            )
            notebook = execute(name, params)
            storage.write(outputs.claim(name, f"notebooks/{name}.ipynb"), notebook)
        _report(outputs)
        progress.say(f"Done in {progress.duration(time.monotonic() - began)}: {project.shown(outputs.path)}")
    finally:
        outputs.unlock()
