import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def run_command(folder, *arguments, env=None):
    return subprocess.run(
        [sys.executable, "-m", "nepali_study", *map(str, arguments)],
        cwd=folder,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture(scope="session")
def command():
    return run_command


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The output folder of one whole demo run."""
    folder = tmp_path_factory.mktemp("demo")
    result = run_command(folder, "run", "demo")
    assert result.returncode == 0, result.stderr
    (folder / "log.txt").write_text(result.stdout + result.stderr, encoding="utf-8")
    return folder / "outputs" / "demo"


@pytest.fixture(scope="session")
def run_job(tmp_path_factory):
    """Runs a job as a notebook would, and returns its results and its files."""
    from nepali_study import jobs
    from nepali_study.params import Run
    from nepali_study.storage import Artifact

    shared = tmp_path_factory.mktemp("work")

    def run(function, run=None, work=shared, **arguments):
        run = Run(**{"name": "test", "device": "cpu", "precision": "float32"} | (run or {}))
        record = jobs.execute(function.__name__, function, arguments, run, Path(work))
        return record.results, Artifact(record.name, Path(work) / record.key / "out", record.digest)

    return run


@pytest.fixture(scope="session")
def sample(run_job):
    """The demo's articles, corpus, words, tokenizer and tokens."""
    from types import SimpleNamespace

    from nepali_study import profiles
    from nepali_study.data import sources
    from nepali_study.data.articles import prepare_articles
    from nepali_study.data.corpus import prepare_corpus
    from nepali_study.params import Variant
    from nepali_study.tokenization import packing, saving, training
    from nepali_study.tokenization.words import count_words

    data = profiles.load("demo").data
    _, articles = run_job(prepare_articles, source=sources.dataset(data.labelled), data=data)
    _, corpus = run_job(
        prepare_corpus, corpora=[sources.dataset(data.corpus[0])], articles=articles, data=data
    )
    _, words = run_job(count_words, corpus=corpus, corpus_words=1, max_words=1)
    variant = Variant(algorithm="bpe")
    _, tokenizer = run_job(
        training.train_sentencepiece, words=words, articles=articles, variant=variant, vocab_size=1000
    )
    _, tokens = run_job(packing.pack, corpus=corpus, articles=articles, tokenizer=tokenizer)
    return SimpleNamespace(
        articles=articles,
        corpus=corpus,
        words=words,
        tokenizer=tokenizer,
        tokens=tokens,
        vocabulary=saving.load(tokenizer.path),
        stream=packing.load(tokens, "train")[0],
    )


@pytest.fixture(scope="session")
def pretrain_tiny(run_job, sample):
    from nepali_study.params import Budget, Model, Recipe
    from nepali_study.training.pretraining import pretrain

    def run(architecture="distilbert", run=None, budget=None, options=None, **recipe):
        return run_job(
            pretrain,
            run,
            tokens=sample.tokens,
            tokenizer=sample.tokenizer,
            model=Model(architecture=architecture, layers=2, hidden=32, heads=2),
            recipe=Recipe(**{"learning_rate": 0.003, "batch_size": 8, "mask_rates": [0.15, 0.2]} | recipe),
            budget=Budget(
                **{"block": 32, "max_tokens": 10240, "evaluations": 4, "eval_blocks": 16} | (budget or {})
            ),
            **options or {},
        )

    return run
