"""Masked language modelling, from scratch or from an encoder: a full run, or a race to a loss."""

import math
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedModel, pipeline

from nepali_study.evaluation.statistics import ratio_interval
from nepali_study.jobs import Job
from nepali_study.params import Budget, Model, Recipe
from nepali_study.storage import Artifact
from nepali_study.tokenization import packing, saving
from nepali_study.training import loop, models, plans, priors, stepping
from nepali_study.training.masking import Blocks, Pairs
from nepali_study.training.shortcuts import IGNORE, Batch

REPORTED_RATES = (0.15, 0.2)  # perplexity moves with the mask rate, and the paper uses both
_EVAL_TOKENS = 4096  # in one forward pass


def block_losses(model: PreTrainedModel, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Each block's summed loss, and its number of predicted tokens."""
    rows, width = batch["labels"].shape
    size = _EVAL_TOKENS // width
    parts = (stepping.predict(model, stepping.part(batch, at, at + size)) for at in range(0, rows, size))
    losses = torch.cat([torch.nn.functional.cross_entropy(*part, reduction="none").cpu() for part in parts])
    counts = (batch["labels"] != IGNORE).sum(1).numpy()
    return np.bincount(np.repeat(np.arange(rows), counts), losses.numpy(), rows), counts


def _frequency_loss(counts: np.ndarray, batch: Batch) -> float:
    """The loss of guessing from token frequencies alone. Below it, a model uses its input."""
    return float(-priors.log_frequencies(counts)[batch["labels"][batch["labels"] != IGNORE].numpy()].mean())


def pretrain(
    job: Job,
    tokens: Artifact,
    tokenizer: Artifact,
    model: Model | Artifact,
    recipe: Recipe,
    budget: Budget,
    threshold: float | None = None,
) -> dict[str, Any]:
    """With a threshold, stop once the dev loss reaches it, and save no model."""
    vocabulary, seed = saving.load(tokenizer.path), job.run.seed
    stream, counts = packing.load(tokens, "train")
    dev = Blocks(packing.load(tokens, "dev")[0], budget.block, vocabulary)
    watched = dev.fixed(budget.eval_blocks, budget.eval_mask_rate)
    if isinstance(model, Artifact):
        encoder = models.load_masked_lm(model.path)
    else:
        encoder = models.build(model, vocabulary, seed, recipe.dropout, recipe.next_sentence)
    if recipe.frequency_bias:
        priors.set_frequency_bias(encoder, counts)
    if recipe.word_vectors:
        priors.set_word_vectors(encoder, stream, counts, seed)
    steps = plans.plan(encoder, recipe, budget, max(len(stream) // (budget.block - 1), 1))
    kind = Pairs if recipe.next_sentence else Blocks
    blocks = {size: kind(stream, size, vocabulary, recipe.whole_words) for size in {s.block for s in steps}}

    def batch_at(number: int) -> Batch:
        step = steps[number]
        return blocks[step.block].batch(step.first, step.size, step.mask_rate, seed)

    def evaluate(taken: int, curve: loop.Curve) -> dict[str, float]:
        losses, predicted = block_losses(encoder, watched)
        last = steps[taken - 1]
        return {
            "dev_loss": float(losses.sum() / predicted.sum()),
            "mask_rate": last.mask_rate,
            "tflop": last.tflop,
        }

    def reached(point: dict[str, Any]) -> bool:
        return threshold is not None and point["dev_loss"] <= threshold

    stops = {
        math.ceil(len(steps) * (number + 1) / budget.evaluations) for number in range(budget.evaluations)
    }
    results = loop.train(job, encoder, recipe, batch_at, stops, evaluate, reached)
    last = results["curve"][-1]
    results |= {"weights": encoder.num_parameters(), "epochs": last["tokens"] / len(stream)}
    results["frequency_loss"] = _frequency_loss(counts, watched)
    if threshold is not None:
        return results | {"reached": reached(last)}

    results["final"] = []
    for rate in REPORTED_RATES:
        # The curve watches a few blocks. The figure that we report takes many more.
        batch = dev.fixed(8 * budget.eval_blocks, rate)
        losses, predicted = block_losses(encoder, batch)
        loss = {"loss": losses.sum() / predicted.sum(), "interval": ratio_interval(losses, predicted)}
        results["final"].append({"mask_rate": rate, **loss, "frequency_loss": _frequency_loss(counts, batch)})
    encoder.save_pretrained(job.out)
    vocabulary.save_pretrained(job.out)
    return results


def fill_masks(job: Job, encoder: Artifact, prompts: list[str]) -> dict[str, Any]:
    """The saved folder's best guesses, through stock `pipeline()`."""
    fill = pipeline("fill-mask", str(encoder.path), device="cpu", top_k=3)
    guesses = {prompt: [[each["token_str"], each["score"]] for each in fill(prompt)] for prompt in prompts}
    return {"guesses": guesses}
