"""Measures against reference scorers, trees against brute force, and every word scored."""

import io
import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from udtools import udeval

from nepali_study.data import articles, sources
from nepali_study.params import Setting, Source
from nepali_study.reporting.languages import difficulty
from nepali_study.tasks import analogies, measures
from nepali_study.tasks.conll import is_tree
from nepali_study.tasks.learning import fitted, learn_task, tune
from nepali_study.tasks.sentences import prepare_sentences
from nepali_study.tasks.word_models import best_tree
from nepali_study.training import models

SETTING = Setting(learning_rate=0.005, batch_size=8, epochs=8)
TAG = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])


@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=6), min_size=1, max_size=4))
def test_entity_f1_is_the_reference_scorers(pairs):
    gold, guessed = ([[pair[side] for pair in row] for row in pairs] for side in (0, 1))
    tops, bottoms = measures._parts("ner", pd.DataFrame({"tags": gold}), guessed, [])["entity F1"].sum(0)
    assert tops / max(bottoms, 1) == pytest.approx(f1_score(gold, guessed, zero_division=0))


def test_half_an_entity_is_wrong():
    gold = pd.DataFrame({"tags": [["B-PER", "I-PER", "O", "B-LOC"]]})
    assert measures.measure("ner", gold, [["B-PER", "O", "O", "B-LOC"]], [])[0]["score"] == 0.5


@given(st.integers(1, 4), st.integers(0, 1000))
def test_the_tree_is_the_best_of_all_trees(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size + 1)) + np.eye(1, size + 1)
    trees = [list(heads) for heads in product(range(size + 1), repeat=size) if is_tree(list(heads))]
    assert len(trees) == size ** (size - 1)  # Cayley's count of rooted trees
    assert best_tree(scores) == max(trees, key=lambda heads: scores[range(size), heads].sum())


@given(st.lists(st.integers(1, 30), min_size=1, max_size=20), st.integers(20, 100))
def test_every_word_keeps_a_piece(sizes, room):
    cut = fitted([[0] * size for size in sizes], room)
    assert len(cut) == len(sizes) and all(cut) and sum(map(len, cut)) <= room
    assert sum(sizes) > room or list(map(len, cut)) == sizes


@pytest.fixture(scope="module")
def learn(run_job, pretrain_tiny):
    def run(path, task, setting=SETTING, run=None):
        source = sources.dataset(Source(path=str(path)))
        _, data = run_job(prepare_sentences, source=source, task=task, max_train=None)
        encoder = pretrain_tiny("modernbert")[1]
        results, out = run_job(learn_task, run, sentences=data, task=task, encoder=encoder, setting=setting)
        return (
            results,
            articles.load(data, "test"),
            json.loads((out.path / "test_predictions.json").read_bytes()),
        )

    return run


def test_parsing_scores_are_those_of_uds_scorer(learn):
    results, gold, guessed = learn("demo-treebank", "parsing", SETTING.model_copy(update={"epochs": 1}))

    def treebank(tags, heads):
        lines = []
        for sentence in zip(gold.words, heads, tags, strict=True):
            rows = enumerate(zip(*sentence, strict=True), 1)
            lines += [*(f"{n}\t{w}\t_\t_\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in rows), "\n"]
        return udeval.load_conllu(io.StringIO("".join(lines)), "", {})  # it refuses anything but a tree

    theirs = udeval.evaluate(treebank(gold.tags, gold.heads), treebank(guessed["tags"], guessed["heads"]))
    assert {each["measure"]: each["score"] for each in results["test"]} == pytest.approx(
        {name: theirs[name].f1 for name in ("LAS", "UAS")}
    )
    assert 0 < theirs["LAS"].f1 < theirs["UAS"].f1 < 1


@pytest.mark.parametrize(("path", "task"), [("demo-treebank", "parsing"), ("demo-entities", "ner")])
def test_the_demos_patterns_are_learnt(learn, path, task):
    assert learn(path, task)[0]["test"][0]["score"] > 0.85


def test_the_setting_that_is_best_on_dev_is_scored():
    def run(name, job, setting):
        return SimpleNamespace(name=name, results={"chosen": {"dev_score": setting}, "test": -setting})

    scored = tune(run, "a", [1, 3, 2])
    assert (scored.name, scored.results["test"]) == ("score/a", -3)


def test_every_word_of_a_long_record_is_scored(learn, tmp_path):
    text = (sources.HERE / "demo/entities.txt").read_text(encoding="utf-8")
    (tmp_path / "train.txt").write_text(text, encoding="utf-8")
    (tmp_path / "test.txt").write_text(text.replace("\n\n", "\n") * 3 + "\u200b O\n", encoding="utf-8")
    _, gold, guessed = learn(tmp_path, "ner", SETTING.model_copy(update={"epochs": 1}))
    assert (
        [len(tags) for tags in guessed["tags"]]
        == [3 * len(text.split()) // 2 + 1]
        == list(map(len, gold.tags))
    )


def test_an_answers_probability_is_built_piece_by_piece(pretrain_tiny, sample):
    model, tokenizer = models.load_masked_lm(pretrain_tiny("modernbert")[1].path), sample.vocabulary
    words = ["सरकार", "अफगानिस्तान", "अफगानी"]
    expected = []
    for word in words:
        ids = tokenizer(f"यो {word} हो", return_tensors="pt").input_ids
        start, end = len(tokenizer("यो").input_ids) - 1, 1 - len(tokenizer("हो").input_ids)
        total = 0
        for place in range(start, ids.shape[1] + end):
            hidden = ids.clone()
            hidden[0, place:end] = tokenizer.mask_token_id
            with torch.no_grad():
                total += model(hidden).logits[0, place].log_softmax(0)[ids[0, place]].item()
        expected.append(total)
    found = analogies.log_probabilities(model, tokenizer, [("यो ", word, " हो") for word in words])
    assert len(tokenizer.tokenize(words[1])) > 2 and found == pytest.approx(expected, abs=1e-3)


def test_our_analogies_have_four_different_options():
    asked = analogies.questions(sources.dataset(Source(path="nepali-analogies")))
    assert len({(q.a, q.c) for q in asked}) == len(asked) >= 300
    assert all(len(set(q.options)) == 4 for q in asked) and len({q.category for q in asked}) == 5
    assert not any({q.a, q.b, q.c} & set(q.options) for q in asked)  # an encoder would copy it


def test_an_option_gains_nothing_by_being_short_or_common(run_job, pretrain_tiny, monkeypatch, tmp_path):
    source = sources.dataset(Source(path="nepali-analogies"))
    answers = {(q.c, q.options[0]) for q in analogies.questions(source)}

    def long_words_are_rare(model, tokenizer, prompts):
        return np.array(
            [((before.split()[-1], word) in answers) - 9 * len(word) for before, word, _ in prompts]
        )

    monkeypatch.setattr(analogies, "log_probabilities", long_words_are_rare)
    asked = {"source": source, "encoder": pretrain_tiny("modernbert")[1], "template": "{a} {b} {c} {d}"}
    assert run_job(analogies.ask_encoder, work=tmp_path, **asked)[0]["test"][0]["score"] == 1


@pytest.mark.parametrize(
    ("direct", "adapted", "expected"),
    [(9, 1, "easy"), (1, 9, "intermediate"), (1, 1, "hard"), (5, 9, "undecided"), (1, 6, "undecided")],
)
def test_mullers_rule(direct, adapted, expected):
    assert difficulty(*({"low": score - 1, "high": score + 1} for score in (5, direct, adapted))) == expected
