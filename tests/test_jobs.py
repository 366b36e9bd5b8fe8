"""The cache answers only what it was asked before, and the output folder loses nothing."""

import json
import os
import subprocess
import sys

import pytest

from nepali_study import Study, jobs, records, storage
from nepali_study.errors import StudyError
from nepali_study.params import Run
from nepali_study.storage import Artifact
from nepali_study.tokenization import words


@pytest.fixture
def corpus(tmp_path):
    def write(text):
        storage.write(tmp_path / "corpus" / "corpus.txt", text.encode())
        return Artifact("corpus", tmp_path / "corpus", storage.digest(tmp_path / "corpus"))

    return write


def test_the_cache(tmp_path, corpus, monkeypatch):
    calls, documents = [], words.documents
    monkeypatch.setattr(words, "documents", lambda source: calls.append(1) or documents(source))

    def count(text="क ख\nक\n", most=3, seed=0):
        calls.clear()
        arguments = {"corpus": corpus(text), "corpus_words": 3, "max_words": most}
        record = jobs.execute(
            "words", words.count_words, arguments, Run(name="a", seed=seed), tmp_path / "work"
        )
        return record.results["words"], bool(calls)

    assert [count(), count()] == [(3, True), (3, False)]
    assert [count(most=2), count("क\n"), count(seed=1)] == [(2, True), (1, True), (3, True)]
    for file in tmp_path.glob("work/*/out/*"):
        file.write_bytes(b"")
    assert [count(), count()] == [(3, True), (3, False)]
    monkeypatch.setitem(jobs._SOURCES, "nepali_study.data.text", "changed")  # imported two modules away
    assert count() == (3, True)


@pytest.mark.parametrize(
    "module", ["kernels", "stepping", "masking", "optimisers", "priors", "plans", "models"]
)
def test_all_training_code_is_in_the_key(module):
    changed = jobs._SOURCES | {f"nepali_study.training.{module}": ""}
    name = "nepali_study.training.pretraining"
    assert jobs.code_digest(name, changed) != jobs.code_digest(name)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    storage.write(tmp_path / "file", b"old")
    with pytest.raises(OSError), storage.atomic(tmp_path / "file") as file:
        file.write(b"ne")
        raise OSError
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"old")]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "record.json").write_text(json.dumps({"format": records.FORMAT + 1}))
    with pytest.raises(StudyError, match="Upgrade"):
        records.read(tmp_path / "record.json")


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = Study("01_data", {})
    study.write("tables/old.csv", b"ours")
    study.finish()
    (tmp_path / "outputs/demo/tables/notes.csv").write_bytes(b"theirs")
    return tmp_path / "outputs/demo"


def test_other_parameters_are_refused_and_replace_spares_the_users_files(out):
    with pytest.raises(StudyError, match=r"other parameters \(data.dev_share\)"):
        Study("01_data", {"data": {"dev_share": 0.3}})
    assert (out / "tables/old.csv").exists()
    study = Study("01_data", {"data": {"dev_share": 0.3}, "run": {"replace": True}})
    with pytest.raises(StudyError, match="not written by this study"):
        study.write("tables/notes.csv", b"ours")
    study.finish()
    assert [(path.name, path.read_bytes()) for path in (out / "tables").iterdir()] == [
        ("notes.csv", b"theirs")
    ]


def test_replacing_a_system_spares_the_released_encoder(out):
    study = Study("07_adaptation", {})
    spared = ["model/model.safetensors", "records/07_adaptation/release/encoder.json"]
    for name in [*spared, "tables/systems.csv"]:
        study.write(name, b"ours")
    study.finish()
    changed = {"adaptation": {"systems": {"scratch": {"max_words": 9}}}, "run": {"replace": True}}
    study = Study("01_data", changed)
    study.finish()
    assert [(out / name).read_bytes() for name in spared] == [b"ours"] * 2
    assert not (out / "tables/systems.csv").exists() and not study.has("07_adaptation")


def test_a_later_section_may_change_freely(out):
    Study("05_classification", {"classification": {"max_words": 9}}).finish()
    assert (out / "tables/old.csv").read_bytes() == b"ours"


def test_a_second_run_is_refused_while_the_first_lives(out):
    environment = dict(os.environ)
    second = [sys.executable, "-m", "nepali_study", "run", "demo"]
    study = Study("01_data", {})
    result = subprocess.run(second, env=environment, capture_output=True, text=True)
    study.finish()
    assert (result.returncode, result.stderr[:40]) == (1, "error: Another run is using outputs/demo")


def test_a_missing_input_names_its_notebook(out):
    with pytest.raises(StudyError, match="Run 02_tokenizers first"):
        Study("04_pretraining", {}).input("02_tokenizers", "tokens")
