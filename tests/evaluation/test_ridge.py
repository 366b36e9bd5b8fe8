"""The closed forms against scikit-learn and brute force, and frozen states against a stock model."""

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from transformers import AutoModel

from nepali_study.data import articles, views
from nepali_study.errors import StudyError
from nepali_study.evaluation import predictions, ridge
from nepali_study.storage import Artifact, digest
from nepali_study.training.finetuning import targets
from nepali_study.training.frozen import embed

READING = {"layers": None, "max_words": 200, "last_words": 0}


@given(st.integers(1, 60), st.integers(0, 1000))
def test_sparse_products_are_the_dense_ones(rows, seed):
    random = np.random.default_rng(seed)
    dense = random.random((rows, 30)) * (random.random((rows, 30)) < np.linspace(0, 0.3, 30))
    trained = rows // 2 + 1
    assert ridge.products(sparse.csr_matrix(dense), trained) == pytest.approx(
        dense @ dense[:trained].T, abs=1e-5
    )


@settings(max_examples=20)
@given(st.integers(2, 9), st.integers(0, 1000))
def test_a_training_texts_guess_is_that_of_a_fit_without_it(trained, seed):
    random = np.random.default_rng(seed)
    rows, wanted, weights = (
        random.normal(size=(12, 4)),
        random.random((trained, 3)),
        random.random(trained) + 0.1,
    )

    def fitted_without(row):
        kept = np.flatnonzero(np.arange(trained) != row)
        model = KernelRidge(alpha=ridge.PENALTY).fit(rows[kept], wanted[kept], weights[kept])
        return model.predict(rows[[row]])[0]

    expected = np.array([fitted_without(row) for row in range(len(rows))])
    assert ridge.solve(rows @ rows[:trained].T, wanted, weights) == pytest.approx(expected)


@pytest.mark.parametrize("architecture", ["modernbert", "xlm-roberta", "deberta"])
def test_states_are_a_stock_models_means(run_job, sample, pretrain_tiny, architecture):
    encoder = pretrain_tiny(architecture)[1]
    _, states = run_job(embed, articles=sample.articles, encoder=encoder, **READING)
    texts, model = articles.load(sample.articles).text[::40], AutoModel.from_pretrained(encoder.path)
    for text, whole, edges in zip(
        texts, *(ridge.load_states(states, view, texts) for view in ridge.VIEWS), strict=True
    ):
        with torch.no_grad():
            layers = model(
                **sample.vocabulary(text, return_tensors="pt"), output_hidden_states=True
            ).hidden_states
        assert whole == pytest.approx(torch.cat([each[0].mean(0) for each in layers]).numpy(), abs=1e-4)
        ends = [part.mean(0) for each in layers[-2:] for part in (each[0, :16], each[0, -12:])]
        assert edges == pytest.approx(torch.cat(ends).numpy(), abs=1e-4)


def test_held_out_texts_and_labels_change_no_fit(run_job, sample, pretrain_tiny, tmp_path):
    _, states = run_job(embed, articles=sample.articles, encoder=pretrain_tiny("modernbert")[1], **READING)
    fixed = {"features": {"words": 1}, "states": [states]}
    results, usual = run_job(ridge.ridge, articles=sample.articles, **fixed)
    table = articles.load(sample.articles)
    assert results["chosen"]["test_accuracy"] > 2 * table.label.value_counts(normalize=True).max()
    table.loc[table.split != "train", "label"] = table.label[0]
    table.loc[table.split == "dev", "text"] = table.text[0]
    table.to_parquet(tmp_path / articles.FILE)
    _, other = run_job(ridge.ridge, articles=Artifact("other", tmp_path, digest(tmp_path)), **fixed)
    for split in ("train", "test"):
        assert predictions.probabilities(other, split) == pytest.approx(
            predictions.probabilities(usual, split), abs=1e-4
        )


def test_a_refitted_teachers_guesses_line_up_with_its_students_texts(run_job, sample, pretrain_tiny):
    _, states = run_job(embed, articles=sample.articles, encoder=pretrain_tiny("modernbert")[1], **READING)
    _, refit = run_job(views.with_dev_in_train, articles=sample.articles)
    results, teacher = run_job(ridge.ridge, articles=refit, features={"words": 1}, states=[states])
    labels = torch.tensor(pd.factorize(articles.load(refit, "train").label, sort=True)[0])
    agree = (targets(labels, int(labels.max()) + 1, 0, teacher, 1).argmax(1) == labels).double().mean()
    assert 0.5 < agree == pytest.approx(results["chosen"]["train_accuracy"]) and agree < 1


def test_too_many_texts_are_refused_before_the_encoder_runs(run_job, sample, monkeypatch):
    monkeypatch.setattr(ridge, "MAX_TEXTS", 100)
    with pytest.raises(StudyError, match="at most 100 texts"):
        run_job(embed, articles=sample.articles, encoder=sample.words, **READING)
