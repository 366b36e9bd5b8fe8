"""Masked language modelling from scratch: a full run, or a race to a loss."""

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
from nepali_study.training import loop, models
from nepali_study.training.masking import Blocks
from nepali_study.training.shortcuts import IGNORE

REPORTED_RATES = (0.15, 0.2)  # perplexity moves with the mask rate, and the paper uses both
_EVAL_TOKENS = 4096  # in one forward pass


@torch.no_grad()
def block_losses(model: PreTrainedModel, batch: loop.Batch) -> tuple[np.ndarray, np.ndarray]:
    """Each block's summed loss, and its number of predicted tokens."""
    parts = loop.outputs(model, batch, _EVAL_TOKENS // batch["labels"].shape[1])
    losses = torch.cat([torch.nn.functional.cross_entropy(*part, reduction="none").cpu() for part in parts])
    counts = (batch["labels"] != IGNORE).sum(1).numpy()
    return np.bincount(np.repeat(np.arange(len(counts)), counts), losses.numpy(), len(counts)), counts


def _frequency_loss(counts: np.ndarray, batch: loop.Batch) -> float:
    """The loss of guessing from token frequencies alone. Below it, a model uses its input."""
    labels = batch["labels"][batch["labels"] != IGNORE].numpy()
    return float(-np.log((counts + 1) / (counts + 1).sum())[labels].mean())


def pretrain(
    job: Job,
    tokens: Artifact,
    tokenizer: Artifact,
    model: Model,
    recipe: Recipe,
    budget: Budget,
    threshold: float | None = None,
) -> dict[str, Any]:
    """With a threshold, stop once the dev loss reaches it, and save no model."""
    vocabulary = saving.load(tokenizer.path)
    stream, counts = packing.load(tokens, "train")
    blocks = Blocks(stream, budget.block, vocabulary)
    dev = Blocks(packing.load(tokens, "dev")[0], budget.block, vocabulary)
    watched = dev.fixed(budget.eval_blocks, budget.eval_mask_rate)
    samples = min(budget.epochs * len(blocks), (budget.max_tokens or math.inf) / budget.block)
    steps = math.ceil(samples / recipe.batch_size)
    encoder = models.build(model, vocabulary, job.run.seed)

    def mask_rate(step: int) -> float:
        return recipe.mask_rates[step * len(recipe.mask_rates) // steps]

    def evaluate(step: int, curve: loop.Curve) -> dict[str, float]:
        losses, predicted = block_losses(encoder, watched)
        return {"dev_loss": float(losses.sum() / predicted.sum()), "mask_rate": mask_rate(step - 1)}

    def reached(point: dict[str, Any]) -> bool:
        return threshold is not None and point["dev_loss"] <= threshold

    results = loop.train(
        job,
        encoder,
        recipe,
        lambda step: blocks.batch(step, recipe.batch_size, mask_rate(step), job.run.seed),
        {math.ceil(steps * (number + 1) / budget.evaluations) for number in range(budget.evaluations)},
        evaluate,
        reached,
    )
    last = results["curve"][-1]
    results |= {"weights": encoder.num_parameters(), "epochs": last["samples"] / len(blocks)}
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
