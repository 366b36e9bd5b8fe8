"""One side's turn, in a process of its own: `side.py SIDE REPLY_FILE REQUEST_JSON`."""

import json
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import torch

from tests.benchmarks.workloads import FOLDER, Workload

if __name__ == "__main__":
    side, results = import_module(f"tests.benchmarks.{sys.argv[1]}"), {}
    for name, (settings, *extra) in json.loads(sys.argv[3]).items():
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            torch.compiler.reset()  # or a second shape would be compiled as a dynamic one
            results[name] = getattr(side, settings["kind"])(Workload(**settings), scratch, *extra)
    Path(sys.argv[2]).write_text(json.dumps(results), encoding="utf-8")
