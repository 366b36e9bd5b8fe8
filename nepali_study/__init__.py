"""Helpers for the notebooks of the Nepali encoder study."""

from importlib import import_module
from typing import Any

_EXPORTS = {"read_corpus": "data.readers", "read_labelled": "data.readers", "Study": "study"}
__all__ = ["Study", "read_corpus", "read_labelled"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `nepali-study --help` loads no scientific library.
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
