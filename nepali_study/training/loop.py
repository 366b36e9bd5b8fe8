"""The one training loop. Everything random in a step derives from the seed and the step's number."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor, nn
from transformers import PreTrainedModel

from nepali_study import progress, storage
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.params import Optimiser
from nepali_study.training import device, shortcuts

Batch = dict[str, Tensor]
Curve = list[dict[str, Any]]


def learning_rate(settings: Optimiser, step: int, steps: int) -> float:
    rising = math.ceil(settings.warmup * steps)
    share = (step + 1) / rising if step < rising else (steps - step) / (steps - rising)
    return settings.learning_rate * share


def _adamw(model: PreTrainedModel, settings: Optimiser) -> torch.optim.AdamW:
    embeddings = {id(model.get_input_embeddings().weight)}  # the output layer shares it
    matrices = {id(m.weight) for m in model.modules() if isinstance(m, nn.Linear)} - embeddings
    groups = [
        {
            "params": [p for p in model.parameters() if id(p) in matrices],
            "weight_decay": settings.weight_decay,
        },
        {"params": [p for p in model.parameters() if id(p) not in matrices], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, settings.learning_rate, fused=True)


def outputs(model: PreTrainedModel, batch: Batch, size: int | None) -> Iterator[tuple[Tensor, Tensor]]:
    """Logits and labels of the batch, `size` sequences at a time."""
    rows = len(batch["labels"])
    for start in range(0, rows, size or rows):
        part = {key: value[start : start + (size or rows)].to(model.device) for key, value in batch.items()}
        yield shortcuts.logits(model, part)


def _backward(
    machine: Accelerator, model: PreTrainedModel, batch: Batch, size: int | None
) -> tuple[float, float]:
    """Add up the batch's gradient. Returns its loss, and the loss of a uniform guess."""
    counted = max(int((batch["labels"] != shortcuts.IGNORE).sum()), 1)
    total = 0.0
    for logits, labels in outputs(model, batch, size):
        loss = nn.functional.cross_entropy(logits, labels, reduction="sum") / counted
        machine.backward(loss)
        total += loss.item()
    return total, math.log(logits.shape[-1])


def save(path: Path, state: Any) -> None:
    with storage.atomic(path) as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:  # torch hides a full disk behind an error of its own
            raise error.__context__ or error from None


@contextmanager
def _tracker(job: Job) -> Iterator[Callable[[dict[str, Any]], None]]:
    if not job.run.log_to:
        yield lambda point: None
        return
    from accelerate.tracking import LOGGER_TYPE_TO_CLASS

    folder = job.out.parents[1] / "logs" / job.run.name
    options = {"logging_dir": folder} if job.run.log_to == "tensorboard" else {"name": job.name}
    project = job.name if job.run.log_to == "tensorboard" else job.run.name
    tracker = LOGGER_TYPE_TO_CLASS[job.run.log_to](project, **options)
    tracker.start()
    try:
        yield lambda point: tracker.log(point, step=point["step"])
    finally:
        tracker.finish()


def train(
    job: Job,
    model: PreTrainedModel,
    settings: Optimiser,
    batch_at: Callable[[int], Batch],
    stops: Collection[int],
    evaluate: Callable[[int, Curve], dict[str, Any]],
    done: Callable[[dict[str, Any]], bool] = lambda point: False,
) -> dict[str, Any]:
    """Train to the last of `stops`, or until `done`, evaluating at each. An interrupted job resumes.

    The curve's `seconds` count training alone, without evaluations and checkpoints.
    """
    machine = device.accelerator(job.run.device)
    model.to(machine.device)
    model, optimiser = machine.prepare(model, _adamw(model, settings))
    parts = {"model": model, "optimiser": optimiser} | ({"scaler": machine.scaler} if machine.scaler else {})
    point: dict[str, Any] = {"step": 0, "samples": 0, "tokens": 0, "seconds": 0.0}
    state: dict[str, Any] = {"point": point, "curve": [], "losses": [], "recent": 0.0, "elapsed": 0.0}
    checkpoint = job.scratch / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for name in parts.keys() & saved.keys():
            parts[name].load_state_dict(saved[name])
        state, point = saved["state"], saved["state"]["point"]
        job.earlier_seconds = state["elapsed"]
        progress.say(f"    resuming at step {point['step']:,}")
        del saved

    steps = max(stops)
    began = saved_at = time.perf_counter()
    with _tracker(job) as log:
        model.train()
        for step in progress.steps(job.name, point["step"], steps):
            clock = time.perf_counter()
            torch.manual_seed(int(np.random.SeedSequence([job.run.seed, step]).generate_state(1)[0]))
            for group in optimiser.param_groups:
                group["lr"] = learning_rate(settings, step, steps)
            batch = batch_at(step)
            loss, guess = _backward(machine, model, batch, settings.micro_batch)
            machine.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            state["losses"].append(loss)
            state["recent"] = 0.9 * state["recent"] + 0.1 * loss
            _stop_if_diverged(job, settings, step, state["recent"] < 3 * guess + 2)
            point["step"] = step + 1
            point["samples"] += len(batch["labels"])
            point["tokens"] += int(batch.get("attention_mask", torch.ones_like(batch["input_ids"])).sum())
            point["seconds"] += time.perf_counter() - clock

            if step + 1 in stops:
                with torch.no_grad():
                    model.eval()
                    scores = evaluate(step + 1, state["curve"])
                    model.train()
                _stop_if_diverged(job, settings, step, math.isfinite(scores["dev_loss"]))
                state["curve"].append(point | {"train_loss": float(np.mean(state["losses"]))} | scores)
                state["losses"] = []
                log(state["curve"][-1])
                if done(state["curve"][-1]):
                    break
            if time.perf_counter() - saved_at > job.run.checkpoint_seconds:
                state["elapsed"] = job.earlier_seconds + time.perf_counter() - began
                save(checkpoint, {name: part.state_dict() for name, part in parts.items()} | {"state": state})
                saved_at = time.perf_counter()
    machine.unwrap_model(model, keep_fp32_wrapper=False).eval()
    return {"curve": state["curve"], "hardware": device.describe(machine)}


def _stop_if_diverged(job: Job, settings: Optimiser, step: int, sound: bool) -> None:
    if not sound:
        raise StudyError(
            f"{job.name} diverged at step {step + 1}: its loss is not a number, or far above a blind guess. "
            f"Lower its learning_rate ({settings.learning_rate:g}) or raise its warmup."
        )
