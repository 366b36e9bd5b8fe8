"""Helpers for the notebooks of the Nepali encoder study."""

import os
from importlib import import_module
from typing import Any

# The Hugging Face libraries report usage unless told not to.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")

_EXPORTS = {"read_corpus": "data.readers", "read_labelled": "data.readers", "Study": "study"}
__all__ = ["Study", "read_corpus", "read_labelled"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `nepali-study --help` loads no scientific library.
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)
