"""AdamW, Muon, and the learning rate's course."""

import math

import torch
from torch import nn
from transformers import PreTrainedModel

from nepali_study.params import Optimiser
from nepali_study.training import kernels


def rate_share(settings: Optimiser, step: int, steps: int) -> float:
    """The share of the peak rate: it rises, holds if `decay` leaves room, and falls linearly."""
    rising = math.ceil(settings.warmup * steps)
    falling = min(steps - rising, settings.decay * steps)
    return (step + 1) / rising if step < rising else min((steps - step) / falling, 1)


def matrices(model: PreTrainedModel) -> list[torch.Tensor]:
    """The weight matrices between the embeddings and the head."""
    return [module.weight for module in model.base_model.modules() if isinstance(module, nn.Linear)]


class _Float32Muon(torch.optim.Muon):
    """torch's Muon casts to bfloat16, which is a hundred times slower where it is emulated."""

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        with kernels.Replace({torch.Tensor.bfloat16: torch.clone}):
            super().step()


def build(model: PreTrainedModel, settings: Optimiser, bfloat16: bool) -> list[torch.optim.Optimizer]:
    inner = matrices(model)
    inside = set(map(id, inner))
    groups = [{"params": [p for p in model.parameters() if id(p) not in inside], "weight_decay": 0.0}]
    found: list[torch.optim.Optimizer] = []
    if settings.muon_rate:
        muon = torch.optim.Muon if bfloat16 else _Float32Muon
        found.append(muon(inner, settings.muon_rate, settings.weight_decay, adjust_lr_fn="match_rms_adamw"))
    else:
        groups.append({"params": inner, "weight_decay": settings.weight_decay})
    found.append(
        torch.optim.AdamW(groups, settings.learning_rate, settings.betas, settings.epsilon, fused=True)
    )
    for optimiser in found:
        for group in optimiser.param_groups:
            group["peak"] = group["lr"]
    return found
