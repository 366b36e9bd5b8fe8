"""One optimiser step, on one process or shared among several."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from nepali_study.params import Optimiser, Run
from nepali_study.training import device, kernels, optimisers, shortcuts
from nepali_study.training.shortcuts import Batch


def part(batch: Batch, start: int, stop: int) -> Batch:
    return {key: value[start:stop] for key, value in batch.items()}


class Stepper:
    def __init__(self, model: PreTrainedModel, settings: Optimiser, run: Run) -> None:
        self.machine = device.accelerator(run)
        self.model, self.settings, self.seed = model.to(self.machine.device), settings, run.seed
        shortcuts.mend_deberta(model)
        self.optimisers = optimisers.build(model, settings, self.machine.mixed_precision == "bf16")
        self.scaler = self.machine.scaler or torch.amp.GradScaler("cpu", enabled=False)
        self.compiled = device.compiles(run)
        if self.compiled:
            shortcuts.compile_layers(model)
        self.blind_loss = math.inf  # that of a uniform guess

    def parts(self) -> dict[str, Any]:
        """Everything that has a state to save."""
        return {"model": self.model, "scaler": self.scaler} | {type(o).__name__: o for o in self.optimisers}

    def backward(self, batch: Batch, step: int) -> Tensor:
        """Leave the gradient of the whole batch's mean loss on the weights, and return that loss."""
        machine, rows = self.machine, len(batch["labels"])
        counts = {key: shortcuts.count(batch[key]) for key in shortcuts.LABELS if key in batch}
        size = min(self.settings.micro_batch or rows, math.ceil(rows / machine.num_processes))
        starts = range(0, rows, size)[machine.process_index :: machine.num_processes]
        total = torch.zeros((), device=machine.device)
        fast = machine.device.type == "cpu" and not self.compiled
        # A process left without rows still needs gradients to add: it takes the first rows at no weight.
        for start in starts or [0]:
            torch.manual_seed(int(np.random.SeedSequence([self.seed, step, start]).generate_state(1)[0]))
            with machine.autocast(), kernels.for_cpu() if fast else nullcontext():
                heads = shortcuts.heads(self.model, part(batch, start, start + size))
            losses = [kernels.cross_entropy(*heads[key]) / max(count, 1) for key, count in counts.items()]
            loss = torch.stack(losses).sum() * bool(starts)
            self.blind_loss = math.log(heads["labels"][0].shape[-1])
            del heads
            machine.backward(loss)
            total += loss.detach()
        if machine.num_processes > 1:
            gradients = [total, *(p.grad for p in self.model.parameters() if p.grad is not None)]
            summed = machine.reduce(nn.utils.parameters_to_vector(gradients), "sum")
            nn.utils.vector_to_parameters(summed, gradients)
        return total

    def step(self, batch: Batch, step: int, steps: int) -> float:
        loss = self.backward(batch, step)
        for optimiser in self.optimisers:
            self.scaler.unscale_(optimiser)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * optimisers.rate_share(self.settings, step, steps)
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for optimiser in self.optimisers:
            self.scaler.step(optimiser)
            optimiser.zero_grad()
        self.scaler.update()
        return loss.item()


@contextmanager
def evaluating(place: torch.device) -> Iterator[None]:
    """In float32 on every device: what a user of the saved model gets."""
    with torch.no_grad(), kernels.for_cpu() if place.type == "cpu" else nullcontext():
        yield


def predict(model: PreTrainedModel, batch: Batch) -> tuple[Tensor, Tensor]:
    """Logits and their labels."""
    with evaluating(model.device):
        return shortcuts.heads(model, batch)["labels"]
