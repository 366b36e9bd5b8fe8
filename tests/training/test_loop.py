"""The loop: its method, resuming, several processes, and stopping."""

import os

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import Trainer, TrainingArguments

from nepali_study.errors import StudyError
from nepali_study.params import Model
from nepali_study.training import models, stepping
from nepali_study.training.masking import Blocks

OURS = {"muon_rate": 0.01, "decay": 0.5, "first_batch_size": 4, "frequency_bias": True, "word_vectors": True}


def weights(artifact):
    return load_file(artifact.path / "model.safetensors")


def dev_losses(results):
    return [point["dev_loss"] for point in results["curve"]]


@pytest.mark.parametrize(
    ("architecture", "recipe", "expected"),
    [
        ("distilbert", {}, [6.7624, 6.5889, 6.5204, 6.5]),
        ("deberta", {}, [6.7654, 6.623, 6.5545, 6.5314]),
        ("bert", {"next_sentence": True, "whole_words": True}, [6.672, 6.5163, 6.4464, 6.4291]),
        ("modernbert", OURS, [6.9772, 6.7587, 6.5797, 6.5479]),
    ],
)
def test_the_method_is_the_one_behind_the_committed_results(pretrain_tiny, architecture, recipe, expected):
    """If this fails on purpose, run the `cpu` profile again and put the new curve here."""
    assert dev_losses(pretrain_tiny(architecture, **recipe)[0]) == pytest.approx(expected, abs=0.003)


def test_training_equals_stock_trainer_on_the_same_batches(pretrain_tiny, sample, tmp_path):
    _, ours = pretrain_tiny(budget={"max_tokens": 10 * 8 * 32}, mask_rates=0.2, dropout=0.0, epsilon=1e-5)
    blocks = Blocks(sample.stream, 32, sample.vocabulary)
    model = models.build(
        Model(architecture="distilbert", layers=2, hidden=32, heads=2), sample.vocabulary, 42, 0.0
    )
    settings = {
        "max_steps": 10,
        "learning_rate": 0.003,
        "adam_epsilon": 1e-5,
        "per_device_train_batch_size": 1,
    }
    settings |= {"train_sampling_strategy": "sequential", "save_strategy": "no", "use_cpu": True}
    batches = [blocks.batch(8 * step, 8, 0.2, 42) for step in range(10)]
    Trainer(model, TrainingArguments(tmp_path, **settings), lambda rows: rows[0], batches).train()
    for name, value in weights(ours).items():
        torch.testing.assert_close(value, model.state_dict()[name], atol=1e-4, rtol=1e-3)


def interrupt_at(monkeypatch, *moments):
    real, waiting, taken = stepping.Stepper.step, set(moments), []

    def step(self, batch, number, steps):
        if number in waiting:
            waiting.remove(number)
            raise KeyboardInterrupt
        taken.append(number)
        return real(self, batch, number, steps)

    monkeypatch.setattr(stepping.Stepper, "step", step)
    return taken


@pytest.mark.parametrize("precision", ["float32", "auto"])
@pytest.mark.parametrize(("architecture", "recipe"), [("deberta", {}), ("modernbert", OURS)])
def test_resuming_ends_with_the_same_weights(
    pretrain_tiny, tmp_path, monkeypatch, architecture, recipe, precision
):
    run = {"precision": precision, "checkpoint_seconds": 0}
    expected, whole = pretrain_tiny(architecture, {"precision": precision}, **recipe)
    taken = interrupt_at(monkeypatch, 7, 20)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            pretrain_tiny(architecture, run, options={"work": tmp_path}, **recipe)
    results, resumed = pretrain_tiny(architecture, run, options={"work": tmp_path}, **recipe)
    assert taken == list(range(expected["curve"][-1]["step"]))  # no step twice
    assert resumed.digest == whole.digest
    assert dev_losses(results) == dev_losses(expected)


def test_two_processes_resume_and_equal_one(pretrain_tiny, tmp_path, monkeypatch, capfd):
    """The batch grows from one row, which leaves the second process idle at first."""
    recipe = {"dropout": 0.0, "first_batch_size": 1, "epsilon": 1e-5}
    expected, one = pretrain_tiny(**recipe)
    # The leading process dies after step 30, once.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, pathlib\n"
        "if os.environ.get('RANK') == '0' and not pathlib.Path(__file__ + '.died').exists():\n"
        "    from nepali_study.training import loop\n"
        "    save = loop.save\n"
        "    def dying(path, state):\n"
        "        save(path, state)\n"
        "        if state['state']['point']['step'] == 30:\n"
        "            pathlib.Path(__file__ + '.died').touch()\n"
        "            os._exit(9)\n"
        "    loop.save = dying\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    run, options = {"processes": 2, "checkpoint_seconds": 0}, {"work": tmp_path / "work"}
    with pytest.raises(StudyError, match="torchrun did not finish"):
        pretrain_tiny(run=run, options=options, **recipe)
    results, two = pretrain_tiny(run=run, options=options, **recipe)
    assert "resuming at step 30" in capfd.readouterr().err
    assert results["curve"][-1]["tokens"] == expected["curve"][-1]["tokens"]
    assert dev_losses(results) == pytest.approx(dev_losses(expected), abs=1e-4)
    torch.testing.assert_close(weights(two), weights(one), atol=2e-4, rtol=1e-3)


def test_a_diverging_loss_stops_the_run(pretrain_tiny):
    with pytest.raises(StudyError, match=r"diverged at step \d+.*learning_rate \(50\)"):
        pretrain_tiny(learning_rate=50)


def test_a_race_stops_at_its_threshold_or_says_that_it_did_not(pretrain_tiny):
    curve = dev_losses(pretrain_tiny()[0])
    reached, _ = pretrain_tiny(options={"threshold": curve[1]})
    assert (reached["reached"], dev_losses(reached)) == (True, curve[:2])
    assert pretrain_tiny(options={"threshold": 0.1})[0]["reached"] is False


def test_tensorboard_gets_the_curve(pretrain_tiny, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    results, _ = pretrain_tiny(
        run={"log_to": "tensorboard", "work": str(tmp_path)}, options={"work": tmp_path}
    )
    events = EventAccumulator(str(tmp_path / "logs" / "test" / "pretrain")).Reload().Scalars("dev_loss")
    np.testing.assert_allclose([event.value for event in events], dev_losses(results), rtol=1e-6)
