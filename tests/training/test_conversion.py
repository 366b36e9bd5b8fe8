"""A trimmed or moved encoder against the one that it came from, and the released form."""

from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from tokenizers import normalizers
from transformers import AutoModelForMaskedLM, AutoTokenizer, pipeline

from nepali_study.params import Model, StandIn, Variant
from nepali_study.storage import Artifact, digest
from nepali_study.tokenization import normaliser, saving, words
from nepali_study.tokenization.stand_ins import train_stand_in
from nepali_study.tokenization.training import train_sentencepiece
from nepali_study.training import models
from nepali_study.training.conversion import convert, release
from nepali_study.training.finetuning import targets

TEXT = "सरकारले नयाँ बजेट ल्यायो"


@pytest.fixture(params=["unigram", "bpe", "wordpiece"])
def source(request, run_job, sample, tmp_path):
    common = {"words": sample.words, "vocab_size": 900}
    if request.param == "wordpiece":
        _, made = run_job(train_stand_in, kind=StandIn(algorithm="wordpiece"), **common)
    else:
        variant = Variant(algorithm=request.param)
        _, made = run_job(train_sentencepiece, articles=sample.articles, variant=variant, **common)
    tokenizer, kind = saving.load(made.path), "bert" if request.param == "wordpiece" else "xlm-roberta"
    model = models.build(Model(architecture=kind, layers=2, hidden=16, heads=2), tokenizer, 0)
    torch.nn.init.normal_(model.get_output_embeddings().bias)
    model.save_pretrained(tmp_path / "source")
    tokenizer.save_pretrained(tmp_path / "source")
    return Artifact("source", tmp_path / "source", digest(tmp_path / "source"))


def opened(model):
    return AutoTokenizer.from_pretrained(model.path), AutoModelForMaskedLM.from_pretrained(model.path)


def test_trimming_keeps_the_tokens_and_their_logits(source, run_job, tmp_path):
    (tmp_path / words.FILE).write_bytes(words.as_table(Counter(TEXT.split())))
    results, trimmed = run_job(convert, encoder=source, layers=None, words=Artifact("w", tmp_path, TEXT))
    (old, before), (new, after) = opened(source), opened(trimmed)
    assert results["pieces"] == len(new) < 0.7 * len(old)
    text = f"{TEXT} सरल कार"  # new words of the same letters
    assert new.tokenize(text) == old.tokenize(text)
    kept = old.convert_tokens_to_ids(new.convert_ids_to_tokens(range(len(new))))
    expected = before(**old(text, return_tensors="pt")).logits[..., kept]
    torch.testing.assert_close(after(**new(text, return_tensors="pt")).logits, expected)


def test_a_moved_piece_is_the_mean_of_its_spelling(source, run_job, sample):
    _, moved = run_job(convert, encoder=source, layers=1, words=sample.words, onto=sample.tokenizer)
    (old, before), (new, after) = opened(source), opened(moved)
    assert after.config.num_hidden_layers == 1 and new.get_vocab() == sample.vocabulary.get_vocab()
    for piece in ["<mask>", *sorted((p for p in new.get_vocab() if p[0] == "▁"), key=len)[-20:]]:
        ids = old(piece.removeprefix("▁"), add_special_tokens=False).input_ids
        expected = before.get_input_embeddings().weight[ids].mean(0)
        torch.testing.assert_close(after.get_output_embeddings().weight[new.get_vocab()[piece]], expected)


def test_the_released_form_is_half_the_size_and_loads_as_float32(run_job, pretrain_tiny, sample):
    _, encoder = pretrain_tiny("modernbert")
    _, released = run_job(release, encoder=encoder, articles=sample.articles, block=32)
    assert {each.dtype for each in load_file(released.path / "model.safetensors").values()} == {torch.float16}
    full, half = (pipeline("fill-mask", str(each.path)) for each in (encoder, released))
    assert half.model.dtype == torch.float32
    assert half("यो <mask> हो")[0]["score"] == pytest.approx(full("यो <mask> हो")[0]["score"], rel=0.01)


@given(
    st.lists(st.text("कख…", min_size=1, max_size=3), min_size=1, max_size=12),
    st.integers(2, 5),
    st.integers(0, 4),
)
def test_the_tokenizer_reads_a_texts_first_and_last_words(each, first, last):
    kept = each[:first] + (["…", *each[-last:]] if last else []) if len(each) > first + last else each
    inside = normalizers.Sequence(normaliser.steps(first, last))
    assert normaliser.cut(" ".join(each), first, last) == " ".join(kept)
    assert inside.normalize_str("\n" + "  ".join(each) + " ").split() == kept


def test_smoothed_targets_give_torchs_smoothed_loss():
    logits, labels = torch.linspace(-2, 3, 12).view(4, 3), torch.tensor([0, 2, 1, 2])
    loss = torch.nn.functional.cross_entropy
    torch.testing.assert_close(
        loss(logits, targets(labels, 3, 0.2, None)), loss(logits, labels, label_smoothing=0.2)
    )
