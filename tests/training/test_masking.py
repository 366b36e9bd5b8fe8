"""Masks, sentence pairs, plans and priors."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils.flop_counter import FlopCounterMode

from nepali_study.evaluation.recipes import passages
from nepali_study.params import Budget, Model, Phase, Recipe
from nepali_study.training import models, plans, priors
from nepali_study.training.masking import Blocks, Pairs


def original(batch):
    return batch["labels"].where(batch["labels"] >= 0, batch["input_ids"])


def test_eighty_ten_ten(sample):
    batch = Blocks(sample.stream, 64, sample.vocabulary).batch(0, 3000, 0.2, 0)
    chosen = batch["labels"] >= 0
    shown, labels = batch["input_ids"][chosen], batch["labels"][chosen]
    assert chosen.sum() / (original(batch) > 4).sum() == pytest.approx(0.2, abs=1e-4)
    assert (shown == sample.vocabulary.mask_token_id).float().mean() == pytest.approx(0.8, abs=0.01)
    assert (shown == labels).float().mean() == pytest.approx(0.1, abs=0.01)
    assert labels.min() > 4  # no special token is predicted


@settings(max_examples=25)
@given(st.integers(8, 200), st.integers(0, 2**32 - 1))
def test_an_epoch_shows_each_block_once_with_fresh_masks(sample, block, seed):
    blocks = Blocks(sample.stream, block, sample.vocabulary)
    first, second = (blocks.batch(start, len(blocks), 0.15, seed) for start in (0, len(blocks)))
    for epoch in first, second:
        assert sorted(original(epoch)[:, 1:].tolist()) == sorted(blocks.rows.tolist())
    assert sorted(first["labels"].tolist()) != sorted(second["labels"].tolist())


def test_evaluation_masks_depend_on_no_random_state(sample):
    blocks = Blocks(sample.stream, 32, sample.vocabulary)
    first = blocks.fixed(20, 0.2)
    np.random.seed(1), torch.manual_seed(1), blocks.batch(0, 4, 0.5, 3)
    torch.testing.assert_close(blocks.fixed(20, 0.2), first)


def test_whole_words_are_masked_together(sample):
    batch = Blocks(sample.stream, 64, sample.vocabulary, whole_words=True).batch(0, 50, 0.15, 0)
    continued = 0
    for ids, chosen in zip(original(batch).tolist(), (batch["labels"] >= 0).tolist(), strict=True):
        for place, piece in enumerate(sample.vocabulary.convert_ids_to_tokens(ids)):
            if place > 1 and ids[place] > 4 and not piece.startswith("▁"):
                assert chosen[place] == chosen[place - 1]
                continued += chosen[place]
    assert continued > 100


def test_pairs_follow_each_other_exactly_when_labelled_so(sample):
    batch = Pairs(sample.stream, 64, sample.vocabulary).batch(0, 300, 0.15, 0)
    stream = "".join(map(chr, sample.stream))
    for ids, types, elsewhere in zip(
        original(batch).tolist(), batch["token_type_ids"], batch["next_sentence_label"], strict=True
    ):
        before, after, _ = "".join(map(chr, ids[1:])).split("\x02")
        assert before in stream and after in stream and int(types.sum()) == len(after) + 1
        assert sample.vocabulary.decode(ord(before[-1]))[-1] in "।?!."
        if len(before) > 5 and len(after) > 5:
            assert (before + after in stream) != bool(elsewhere)
    assert 0.4 < batch["next_sentence_label"].float().mean() < 0.6


def encoder(sample):
    return models.build(Model(architecture="bert", layers=2, hidden=64, heads=2), sample.vocabulary, 0)


def test_the_papers_mask_rate_rises_by_epoch(sample):
    recipe = Recipe(learning_rate=1, batch_size=5, mask_rates=[0.15, 0.15, 0.2, 0.2, 0.2])
    steps = plans.plan(encoder(sample), recipe, Budget(block=16, epochs=5), blocks=50)
    assert [step.mask_rate for step in steps] == [0.15] * 20 + [0.2] * 30


def test_a_growing_batch_and_a_last_phase(sample):
    long = Phase(share=0.25, block=64, batch_size=2)
    recipe = Recipe(learning_rate=1, batch_size=20, first_batch_size=4, mask_rates=0.15, last_phase=long)
    steps = plans.plan(encoder(sample), recipe, Budget(block=16, max_tokens=64000), blocks=10**6)
    sizes = [step.size for step in steps if step.block == 16]
    assert (sizes[0], sizes[-1], sizes) == (4, 16, sorted(sizes))
    assert sum(step.size * 64 for step in steps if step.block == 64) == pytest.approx(16000, abs=256)


def test_counted_compute_is_what_torch_counts(sample):
    model, batch = encoder(sample), Blocks(sample.stream, 32, sample.vocabulary).batch(0, 4, 0.5, 0)
    model.set_attn_implementation("eager")
    with FlopCounterMode(display=False) as counter:
        model(**batch).loss.backward()
    recipe = Recipe(learning_rate=1, batch_size=4, mask_rates=0.999999)  # the stock head runs everywhere
    [step] = plans.plan(model, recipe, Budget(block=32, max_tokens=128), blocks=100)
    assert step.tflop * 1e12 == pytest.approx(counter.get_total_flops(), rel=1e-3)


def test_a_frequency_bias_starts_at_the_frequency_loss(pretrain_tiny):
    results, _ = pretrain_tiny(learning_rate=1e-9, frequency_bias=True, budget={"max_tokens": 256})
    assert results["curve"][0]["dev_loss"] == pytest.approx(results["frequency_loss"], abs=0.05)


def test_word_vectors_join_tokens_with_the_same_neighbours():
    random = np.random.default_rng(0)
    stream = (np.arange(30000) % 3) * 10 + random.integers(10, size=30000)  # three classes take turns
    vectors = priors.word_vectors(stream, np.bincount(stream), 3, 0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(vectors @ vectors.T, np.kron(np.eye(3), np.ones((10, 10))), atol=0.05)


@given(st.lists(st.lists(st.sampled_from("कखगघ"), min_size=1, max_size=50).map(" ".join)), st.integers(2, 40))
def test_a_passage_is_a_run_of_its_text_with_a_masked_word(texts, words):
    for text, (passage, chosen) in zip(texts, passages(texts, words), strict=True):
        assert " ".join(passage) in text and len(passage) == min(words, len(text.split()))
        assert chosen and chosen <= set(range(len(passage)))
