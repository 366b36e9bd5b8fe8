"""The command: mistakes, interruptions, and a user's own data."""

import io
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import pytest
from transformers import pipeline

from nepali_study import progress, read_labelled, records
from nepali_study.data import sources

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
TIMINGS = ["Minutes", "Words per second"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dmeo"], "neither a parameter file nor a profile"),
        (["demo", "--only", "42"], "no notebook 42"),
        (["demo", "--set", "run.sed=1"], "did you mean `seed`"),
        (["demo", "--set", "data.labelled=missing.csv"], "missing.csv does not exist"),
        (["demo", "--set", "classification.models.mine.encoder=no/model"], "no/model is not on disk"),
        (["demo", "--only", "10"], "Run 01_data first"),
    ],
)
def test_a_mistake_gets_a_short_message_before_any_work(command, tmp_path, arguments, message):
    result = command(tmp_path, "run", *arguments)
    assert result.returncode == 1 and message in result.stderr and len(result.stderr.splitlines()) <= 3
    assert not (tmp_path / "work").exists()


def test_help_loads_no_large_library(command, tmp_path):
    result = command(tmp_path, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "init" in result.stdout and "argparse" in result.stderr
    assert not [name for name in ("numpy", "torch", "papermill", "pydantic") if name in result.stderr]


def test_init_overwrites_nothing(command, tmp_path):
    (tmp_path / "params").mkdir()
    (tmp_path / "params/demo.yaml").write_text("mine")
    assert "kept your params/demo.yaml" in command(tmp_path, "init", ".").stdout
    assert (tmp_path / "params/demo.yaml").read_text() == "mine"
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == 10


def test_a_log_gets_a_line_now_and_then_and_a_terminal_a_bar(monkeypatch):
    stream, clock = io.StringIO(), iter(range(1000))
    monkeypatch.setattr(progress, "console", lambda: stream)
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    assert list(progress.steps("job", 0, 70)) == list(range(70))
    assert stream.getvalue() == "    step 31 of 70, 39 s left\n    step 62 of 70, 8 s left\n"
    stream.isatty = lambda: True
    assert list(progress.steps("job", 60, 70)) == list(range(60, 70))
    assert "60/70" in stream.getvalue()


def start(folder, notebook, **options):
    command = [sys.executable, "-m", "nepali_study", "run", "demo", "--only", notebook]
    options |= {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return subprocess.Popen([*command, "--set", "run.checkpoint_seconds=0.2"], cwd=folder, **options)


def without_training(demo, folder):
    shutil.copytree(demo, folder / "outputs/demo", ignore=shutil.ignore_patterns("models"))
    shutil.copytree(
        demo.parents[1] / "work", folder / "work", ignore=shutil.ignore_patterns("pretrain-*", "finetune-*")
    )


def assert_same_results(out, demo):
    for path in [*demo.glob("models/*/*/[!R]*"), *demo.glob("predictions/*"), *demo.glob("tokenizer/*")]:
        assert (out / path.relative_to(demo)).read_bytes() == path.read_bytes(), path
    for path in demo.glob("tables/*.csv"):
        tables = (
            pd.read_csv(each / "tables" / path.name).drop(columns=TIMINGS, errors="ignore")
            for each in (out, demo)
        )
        pd.testing.assert_frame_equal(*tables, check_exact=True)


@posix
def test_killed_runs_end_like_an_uninterrupted_one(demo, tmp_path):
    """`KILLS=4` kills every notebook up to four times, from an empty folder."""
    import psutil

    kills, chance = int(os.environ.get("KILLS", 0)), random.Random(0)
    if not kills:
        without_training(demo, tmp_path)
    for notebook in [f"{number:02}" for number in range(1, 11)] if kills else ["04", "05"]:
        seconds = sum(records.read(path).seconds for path in demo.glob(f"records/{notebook}*/**/*.json"))
        for _ in range(kills or 1):
            with start(tmp_path, notebook) as process:
                # The second line names the first job to run. Short notebooks are timed from their start.
                lines = [process.stderr.readline() for _ in range(1 + (notebook not in ("01", "10")))]
                time.sleep(chance.uniform(0, seconds / (kills + 2) if len(lines) == 2 else 4))
                how = chance.choice(["kill all", "kill the command", "interrupt"])
                if process.poll() is None:
                    family = psutil.Process(process.pid).children(recursive=True)
                    process.send_signal(signal.SIGINT if how == "interrupt" else signal.SIGKILL)
                    for child in family * (how == "kill all"):
                        with suppress(psutil.NoSuchProcess):
                            child.kill()
                log = "".join(lines) + process.stderr.read()
            print(notebook, "too late" if "Done in" in log else how, "resumed" * ("resuming" in log))
            assert process.returncode in (0, 130, -signal.SIGKILL, -signal.SIGINT), log
            assert how != "interrupt" or "Traceback" not in log, log
        with start(tmp_path, notebook) as process:
            log = process.stderr.read()
        assert process.returncode == 0, log
    assert_same_results(tmp_path / "outputs/demo", demo)


@posix
def test_a_disk_that_takes_no_more_gets_a_short_message(demo, tmp_path):
    import resource

    without_training(demo, tmp_path)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))  # noqa: E731
    with start(tmp_path, "04", preexec_fn=limit) as process:
        log = process.stderr.read()
    assert process.returncode == 1 and "File too large" in log and "Traceback" not in log
    assert not list(tmp_path.glob("work/pretrain-*/record.json"))


def test_from_a_spreadsheet_to_a_pipeline(command, tmp_path):
    """The manual's path, with awkward labels, a class of one, and a text longer than any window."""
    names = ["=1+1", "a_b & 5%", "$x$", "<b>", "खेल"]
    table = read_labelled(sources.HERE / "demo/articles").to_pandas()
    table["label"] = table.label.map(dict(zip(table.label.unique(), names, strict=True)))
    table.loc[0, "label"] = "lone"
    table.loc[1, "text"] += "".join(f" थप{number}" for number in range(2000))
    rows = table[["text", "label"]].rename(columns=str.upper).to_csv(sep=";", index=False)
    (tmp_path / "my-data.csv").write_text(f"My survey\n\n{rows}", encoding="utf-16")
    small = ["data.corpus=[]", "models.modernbert.hidden=48", "pretraining.budget.max_tokens=20000"]
    small += [
        "classification.max_words=null",
        "classification.grid=[{learning_rate: 0.002, batch_size: 8, epochs: 3}]",
    ]
    result = command(tmp_path, "run", "own-data", "--only", "01", "02", "04", "05", "--set", *small)
    assert result.returncode == 0, result.stderr

    out = tmp_path / "outputs/own-data"
    classify = pipeline("text-classification", str(out / "models/classifiers/modernbert"))
    assert set(classify.model.config.label2id) == {*names, "lone"}
    predicted = pd.read_csv(out / "predictions/modernbert.csv")
    texts = read_labelled(tmp_path / "my-data.csv").to_pandas().set_index("id").text[predicted.id]
    guesses = [each["label"] for each in classify([*texts, table.text[1]], truncation=True)]
    assert guesses[:-1] == list(predicted.prediction.str.removeprefix("'"))
    assert "Source" not in pd.read_csv(out / "tables/table5_classification.csv")  # no published rows here
    assert b"\n=1+1" not in (out / "tables/splits.csv").read_bytes()
    assert b"<b>" not in (out / "notebooks/05_classification.ipynb").read_bytes()
