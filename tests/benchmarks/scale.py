"""Time and peak memory of notebooks 1 and 2 through the command, on the real corpus and on ten times as much.

Run it with `python -m tests.benchmarks.scale`.
"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from nepali_study import records, storage
from nepali_study.data.corpus import documents
from tests.benchmarks import workloads

ONE_TOKENIZER = [
    "stand_ins",
    "compare",
    "variants.bpe",
    "variants.bpe-joined",
    "variants.bpe-joined-weighted",
]


def write_corpus(path, times):
    """Each copy of a document is rotated by one more word, so that none is dropped as a repeat."""
    with path.open("w", encoding="utf-8") as file:
        for document in documents(workloads.inputs()["corpus"]):
            for copy in range(times):
                *first, rest = document.split(" ", copy)
                print(rest, *first, file=file)


def watch(command, folder):
    """Seconds, and the peak of the resident memory of all its processes together."""
    began, peak, process = time.perf_counter(), 0, psutil.Popen(command, cwd=folder)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
        time.sleep(0.2)
    if process.returncode:
        raise SystemExit(process.returncode)
    return {"seconds": round(time.perf_counter() - began), "peak_gb": round(peak / 1e9, 2)}


def measure(times):
    with tempfile.TemporaryDirectory(dir=workloads.FOLDER) as folder:
        write_corpus(Path(folder, "corpus.txt"), times)
        settings = ["data.corpus=corpus.txt", "data.pretrain_on_train=false", "recipes.entries=null"]
        settings += ["recipes.entries.one={model: deberta, learning_rate: 1, batch_size: 1, mask_rates: 0.1}"]
        settings += [f"tokenizers.{name}=null" for name in ONE_TOKENIZER]
        command = [sys.executable, "-m", "nepali_study", "run", "cpu", "--set", *settings, "--only"]
        costs = {notebook: watch([*command, notebook], folder) for notebook in ("01_data", "02_tokenizers")}
        words = records.read(Path(folder, "outputs/cpu/records/01_data/corpus.json")).results["words"]
    return [{"notebook": notebook, "words": words} | cost for notebook, cost in costs.items()]


if __name__ == "__main__":
    workloads.prepare_inputs()
    context, rows = workloads.context(), [*measure(1), *measure(10)]
    storage.write(workloads.OUT / "records/scale.json", storage.to_json(context | {"runs": rows}))
    storage.write(workloads.OUT / "scale.csv", pd.DataFrame(rows).to_csv(index=False).encode())
    print(pd.DataFrame(rows))
