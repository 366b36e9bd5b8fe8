"""What each pretraining step holds, worked out from the recipe and the budget before the first."""

import math
from functools import cache, partial
from typing import NamedTuple

from transformers import PreTrainedModel

from nepali_study.params import Budget, Recipe
from nepali_study.training import optimisers


class Step(NamedTuple):
    block: int
    first: int  # the sequences before this step
    size: int
    mask_rate: float
    tflop: float  # spent by the end of this step


def token_flop(model: PreTrainedModel, length: float) -> float:
    """The arithmetic of the layers' forward and backward passes, for a token in a sequence of this length."""
    body = 6 * sum(matrix.numel() for matrix in optimisers.matrices(model))
    return body + 12 * model.config.num_hidden_layers * model.config.hidden_size * length


def plan(model: PreTrainedModel, recipe: Recipe, budget: Budget, blocks: int) -> list[Step]:
    """The steps that spend the budget on a corpus of this many blocks.

    Compute counts the matrix products of the forward and backward passes, and Muon's.
    """
    config, shapes = model.config, [sorted(matrix.shape) for matrix in optimisers.matrices(model)]
    body = cache(partial(token_flop, model))
    head = 6 * config.hidden_size * (config.hidden_size + config.vocab_size)
    muon = sum(10 * short**2 * (2 * long + short) for short, long in shapes) if recipe.muon_rate else 0
    most = min(budget.epochs * blocks * budget.block, budget.max_tokens or math.inf)
    steps: list[Step] = []
    first, tokens, tflop = 0, 0, 0.0
    while (spent := max(tokens / most, tflop / (budget.max_tflop or math.inf))) < 1:
        start = recipe.first_batch_size or recipe.batch_size
        block, size = budget.block, round(start + (recipe.batch_size - start) * spent)
        if recipe.last_phase and spent >= 1 - recipe.last_phase.share:
            block, size = recipe.last_phase.block, recipe.last_phase.batch_size
        rate = recipe.mask_rates[int(spent * len(recipe.mask_rates))]
        tflop += (size * block * (body(block) + rate * head) + muon) / 1e12
        steps.append(Step(block, first, size, rate, tflop))
        first, tokens = first + size, tokens + size * block
    return steps
