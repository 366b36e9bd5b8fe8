"""Progress for whoever is watching: a bar in JupyterLab or a terminal, an occasional line in a log."""

import io
import sys
import time
from collections.abc import Iterator
from functools import cache
from typing import TextIO

from tqdm import tqdm

LOG_SECONDS = 30
_stream: TextIO | None = None


def interactive() -> bool:
    """Whether a person runs this kernel. JupyterLab accepts `input()`, and papermill does not."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def show_on(stream: TextIO) -> None:
    global _stream
    _stream = stream


def console() -> TextIO:
    """The terminal or log behind a headless kernel, so that progress stays out of the saved notebook."""
    if _stream:
        return _stream
    if "ipykernel" not in type(sys.stderr).__module__:
        return sys.stderr
    try:
        return _descriptor(sys.stderr.fileno())
    except io.UnsupportedOperation:  # where the kernel leaves the process's own stream alone
        return _descriptor(2)


@cache
def _descriptor(number: int) -> TextIO:
    return open(number, "w", closefd=False, encoding="utf-8", buffering=1)


def say(line: str) -> None:
    if not interactive():
        print(line, file=console(), flush=True)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def steps(name: str, start: int, stop: int) -> Iterator[int]:
    """`range(start, stop)`, showing how far it has come and the time left."""
    numbers = range(start, stop)
    if interactive():
        from tqdm.notebook import tqdm as widget

        yield from widget(numbers, name, total=stop, initial=start, leave=False)
    elif console().isatty():
        yield from tqdm(numbers, "   ", total=stop, initial=start, leave=False, file=console())
    else:
        began = reported = time.monotonic()
        for number in numbers:
            yield number
            if (now := time.monotonic()) - reported > LOG_SECONDS:
                left = (now - began) / (number + 1 - start) * (stop - number - 1)
                say(f"    step {number + 1:,} of {stop:,}, {duration(left)} left")
                reported = now
