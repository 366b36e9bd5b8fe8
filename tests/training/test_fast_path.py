"""Every shortcut against the stock model or torch's own operation."""

import copy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification, ElectraConfig

from nepali_study.params import Model, Optimiser, Run
from nepali_study.training import device, kernels, models, optimisers, shortcuts, stepping
from nepali_study.training.finetuning import Texts
from nepali_study.training.masking import Blocks, Pairs

ARCHITECTURES = ["distilbert", "deberta", "xlm-roberta", "roberta", "bert", "modernbert"]


def build(sample, architecture, **options):
    shape = Model(architecture=architecture, layers=2, hidden=64, heads=2)
    return models.build(shape, sample.vocabulary, 0, dropout=0.0, **options).train()


def stepper(model, precision="float32", **settings):
    settings = Optimiser(learning_rate=0.01, batch_size=1, **settings)
    return stepping.Stepper(model, settings, Run(name="test", device="cpu", precision=precision))


def gradient(model):
    return torch.cat([p.grad.flatten() for p in model.parameters() if p.grad is not None])


def assert_like_stock(model, batch, tolerance=1e-4, **settings):
    stock = copy.deepcopy(model)
    expected = stock(**batch).loss
    expected.backward()
    assert stepper(model, **settings).backward(batch, 0).item() == pytest.approx(
        expected.item(), rel=tolerance
    )
    assert (gradient(model) - gradient(stock)).norm() < tolerance * gradient(stock).norm()


def masked(sample, kind=Blocks):
    return kind(sample.stream, 48, sample.vocabulary).batch(0, 7, 0.2, 0)


def texts(sample):
    sentences = ["सरकारले बजेट ल्यायो ।", "खेल", "काठमाडौंमा आज दिनभर पानी परेको छ र जाडो बढेको छ ।"]
    return Texts(sentences, [0, 1, 1], sample.vocabulary, None).batch(np.arange(3))


@pytest.mark.parametrize("micro_batch", [None, 3])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_masked_loss_and_gradient(sample, architecture, micro_batch):
    assert_like_stock(build(sample, architecture), masked(sample), micro_batch=micro_batch)


@pytest.mark.skipif(not kernels.NATIVE_BFLOAT16, reason="this CPU trains in float32")
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_bfloat16_stays_close(sample, architecture):
    assert_like_stock(build(sample, architecture), masked(sample), 0.03, precision="auto")


def test_next_sentence_loss_and_gradient(sample):
    assert_like_stock(build(sample, "bert", next_sentence=True), masked(sample, Pairs), micro_batch=4)


def test_an_architecture_that_we_do_not_know(sample):
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = ElectraConfig(vocab_size=1000, hidden_dropout_prob=0, attention_probs_dropout_prob=0, **sizes)
    assert_like_stock(AutoModelForMaskedLM.from_config(config), masked(sample))


def classifier(sample, architecture):
    config = build(sample, architecture).config
    config.seq_classif_dropout = 0.0
    return AutoModelForSequenceClassification.from_config(config).train()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_classifier_loss_and_gradient_with_padding(sample, architecture):
    assert_like_stock(classifier(sample, architecture), texts(sample))


def test_training_some_embedding_rows_equals_training_all(sample):
    model, batch = classifier(sample, "xlm-roberta"), texts(sample)
    whole = copy.deepcopy(model)
    with shortcuts.only_embeddings_of(model, batch["input_ids"].unique()):
        for each in (
            stepper(model, weight_decay=0.1, epsilon=1e-4),
            stepper(whole, weight_decay=0.1, epsilon=1e-4),
        ):
            for step in range(3):
                each.step(batch, step, 3)
    torch.testing.assert_close(model.state_dict(), whole.state_dict(), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    ones = torch.ones(501, 401, requires_grad=True)
    torch.manual_seed(0)
    dropped = kernels.dropout(ones, rate)
    dropped.sum().backward()
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.004)
    assert dropped.max().item() == pytest.approx(1 / (1 - rate), rel=1e-4)
    assert torch.equal(ones.grad, dropped.detach())
    assert not torch.equal(kernels.dropout(ones, rate), dropped)


@given(st.integers(1, 9), st.integers(1, 12), st.sampled_from([1, -1, 2]))
def test_band_view_equals_gather(size, span, slope):
    table = torch.randn(2, 3, size, 2 * span, requires_grad=True)
    places = (slope * (torch.arange(size) - torch.arange(size)[:, None]) + span).clamp(0, 2 * span - 1)
    index, weights = places.expand(2, 3, size, size), torch.randn(2, 3, size, size)
    ours, stock = kernels.gather(table, -1, index), torch.gather(table, -1, index)
    assert torch.equal(ours, stock)
    torch.testing.assert_close(*(torch.autograd.grad(each, table, weights) for each in (ours, stock)))


def test_linear_as_a_convolution():
    values = torch.randn(4, 70, 64), torch.randn(48, 64), torch.randn(48)
    torch.testing.assert_close(kernels.linear(*values), functional.linear(*values), atol=1e-4, rtol=1e-4)


def test_a_cpu_without_bfloat16_never_computes_in_it(sample, monkeypatch):
    monkeypatch.setattr(kernels, "NATIVE_BFLOAT16", False)
    assert device.precision("cpu") == "no"
    kinds = set()

    class Watch(torch.utils._python_dispatch.TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            kinds.update(each.dtype for each in args if isinstance(each, torch.Tensor))
            return func(*args, **kwargs or {})

    trainer = stepper(build(sample, "modernbert"), "auto", muon_rate=0.01)
    with Watch():
        trainer.step(masked(sample), 0, 1)
    assert {kind for kind in kinds if kind.is_floating_point} == {torch.float32}


def test_muon_in_float32_takes_torchs_step(sample):
    moves = []
    for bfloat16 in (False, True):
        model = build(sample, "bert")
        before = optimisers.matrices(model)[4].detach().clone()
        model(**masked(sample)).loss.backward()
        optimisers.build(model, Optimiser(learning_rate=1, batch_size=1, muon_rate=0.01), bfloat16)[0].step()
        moves.append((optimisers.matrices(model)[4] - before).flatten())
    assert functional.cosine_similarity(*moves, dim=0) > 0.98


def test_the_rate_follows_transformers_linear_schedule():
    from transformers import get_linear_schedule_with_warmup

    share = get_linear_schedule_with_warmup(torch.optim.SGD([torch.ones(1)]), 10, 100).lr_lambdas[0]
    ours = [
        optimisers.rate_share(Optimiser(learning_rate=1, batch_size=1, warmup=0.1), n, 100)
        for n in range(100)
    ]
    assert ours == pytest.approx([share(n + 1 if n < 10 else n) for n in range(100)])  # no step at rate zero
    held = Optimiser(learning_rate=1, batch_size=1, warmup=0.2, decay=0.4)
    assert [optimisers.rate_share(held, n, 10) for n in range(10)] == [0.5, 1, 1, 1, 1, 1, 1, 0.75, 0.5, 0.25]
