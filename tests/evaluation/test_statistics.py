"""Scores, intervals and tests, against other implementations and worked examples."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, f1_score
from statsmodels.stats.proportion import proportion_confint
from transformers import AutoModelForMaskedLM

from nepali_study.data import articles
from nepali_study.evaluation import recipes, selection, statistics


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_macro_f1_and_the_accuracy_interval(pairs):
    labels, guesses = np.array(pairs).T
    confusion = confusion_matrix(labels, guesses, labels=range(5))
    assert statistics.macro_f1(confusion) == pytest.approx(f1_score(labels, guesses, average="macro"))
    expected = proportion_confint((labels == guesses).sum(), len(pairs), method="wilson")
    assert statistics.accuracy_interval(labels == guesses) == pytest.approx(expected, abs=1e-9)


def test_the_bootstrap_agrees_with_the_normal_interval():
    values = np.random.default_rng(1).normal(size=900)
    expected = values.mean() + np.array([-1.96, 1.96]) * values.std() / 30
    assert statistics.ratio_interval(values, np.ones(900)) == pytest.approx(expected, abs=0.006)


def test_paired_tests_are_exact_and_corrected():
    place = np.arange(20)
    tests = statistics.paired_tests({"a": place < 20, "b": place < 14, "c": place < 10})
    assert [test["p"] for test in tests] == pytest.approx([2 / 2**6, 2 / 2**10, 2 / 2**4])
    assert [test["p_holm"] for test in tests] == pytest.approx([4 / 2**6, 6 / 2**10, 2 / 2**4])


def test_selection_ignores_the_test_split():
    curve = [{"dev_accuracy": 0.5, "test_accuracy": 0.9}, {"dev_accuracy": 0.6, "test_accuracy": 0.1}]
    assert selection.best_point(curve) is curve[1]


def test_bits_per_character_are_the_stock_models(run_job, sample, pretrain_tiny):
    _, encoder = pretrain_tiny("modernbert")
    model, bits, characters = AutoModelForMaskedLM.from_pretrained(encoder.path), 0, 0
    for passage, chosen in recipes.passages(list(articles.load(sample.articles, "dev").text), 12):
        encoding = sample.vocabulary(passage, is_split_into_words=True, return_tensors="pt")
        ids, hidden = (
            encoding.input_ids[:, :-1],
            torch.tensor([[word in chosen for word in encoding.word_ids()[:-1]]]),
        )
        loss = model(ids.masked_fill(hidden, 4), labels=ids.masked_fill(~hidden, -100)).loss
        bits += loss.item() * int(hidden.sum()) / math.log(2)
        characters += sum(len(passage[word]) + 1 for word in chosen)
    results, _ = run_job(
        recipes.word_bits, encoder=encoder, articles=sample.articles, words=12, script="Devanagari"
    )
    assert results["bits_per_character"] == pytest.approx(bits / characters, rel=1e-4)
