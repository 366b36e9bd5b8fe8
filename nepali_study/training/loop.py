"""The one training loop. Everything random in a step derives from the seed and the step's number."""

import math
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import broadcast_object_list
from transformers import PreTrainedModel

from nepali_study import progress, storage
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.params import Optimiser
from nepali_study.training import device, tracking
from nepali_study.training.shortcuts import Batch
from nepali_study.training.stepping import Stepper

Curve = list[dict[str, Any]]


def save(path: Path, state: Any) -> None:
    with storage.atomic(path) as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:  # torch hides a full disk behind an error of its own
            raise error.__context__ or error from None


def _resume(job: Job, parts: dict[str, Any], checkpoint: Path) -> dict[str, Any]:
    if not checkpoint.exists():
        point = {"step": 0, "samples": 0, "tokens": 0, "seconds": 0.0}
        return {"point": point, "curve": [], "losses": [], "recent": 0.0, "elapsed": 0.0}
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for name in parts.keys() & saved.keys():
        parts[name].load_state_dict(saved[name])
    job.earlier_seconds = saved["state"]["elapsed"]
    progress.say(f"    resuming at step {saved['state']['point']['step']:,}")
    return saved["state"]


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

    The curve's `seconds` count training alone, without evaluations and checkpoints. Of several processes,
    the first evaluates and saves, and the others exit when training ends.
    """
    memory = device.Memory()
    stepper = Stepper(model, settings, job.run)
    leads, checkpoint = stepper.machine.is_main_process, job.scratch / "checkpoint.pt"
    state = _resume(job, stepper.parts(), checkpoint)
    point, steps = state["point"], max(stops)
    began = saved_at = time.perf_counter()
    with tracking.tracker(job) as log:
        for step in progress.steps(job.name, point["step"], steps):
            clock = time.perf_counter()
            batch = batch_at(step)
            if not model.training:
                model.train()
            loss = stepper.step(batch, step, steps)
            memory.check()
            state["losses"].append(loss)
            state["recent"] = 0.9 * state["recent"] + 0.1 * loss
            _stop_if_diverged(job, settings, step, state["recent"] < 3 * stepper.blind_loss + 2)
            point["step"] = step + 1
            point["samples"] += len(batch["labels"])
            point["tokens"] += int(batch.get("attention_mask", torch.ones_like(batch["input_ids"])).sum())
            point["seconds"] += time.perf_counter() - clock

            if step + 1 in stops:
                model.eval()
                [scores] = broadcast_object_list([evaluate(step + 1, state["curve"]) if leads else None])
                _stop_if_diverged(job, settings, step, all(map(math.isfinite, scores.values())))
                state["curve"].append(point | {"train_loss": float(np.mean(state["losses"]))} | scores)
                state["losses"] = []
                log(state["curve"][-1])
                if done(state["curve"][-1]):
                    break
            if leads and time.perf_counter() - saved_at > job.run.checkpoint_seconds:
                state["elapsed"] = job.earlier_seconds + time.perf_counter() - began
                parts = {name: part.state_dict() for name, part in stepper.parts().items()}
                save(checkpoint, parts | {"state": state})
                saved_at = time.perf_counter()
    hardware = device.describe(stepper.machine)
    stepper.machine.end_training()
    if not leads:
        raise SystemExit(0)
    model.eval()
    return {"curve": state["curve"], "hardware": hardware}


def train_to_best(
    job: Job,
    model: PreTrainedModel,
    settings: Optimiser,
    batch_at: Callable[[int], Batch],
    stops: Collection[int],
    evaluate: Callable[[int], dict[str, Any]],
    best: Callable[[Curve], dict[str, Any]],
) -> dict[str, Any]:
    """Train, then put the model back to the point of its curve that `best` chooses."""

    def evaluate_and_save(step: int, curve: Curve) -> dict[str, Any]:
        point = evaluate(step)
        if best([*curve, point]) is point:
            # Named by step: a resumed job may repeat an evaluation, and must still find the best before it.
            save(job.scratch / f"{step}.pt", model.state_dict())
        return point

    results = train(job, model, settings, batch_at, stops, evaluate_and_save)
    chosen = best(results["curve"])
    model.load_state_dict(torch.load(job.scratch / f"{chosen['step']}.pt", "cpu", weights_only=True))
    return results | {"chosen": chosen}


def _stop_if_diverged(job: Job, settings: Optimiser, step: int, sound: bool) -> None:
    if not sound:
        raise StudyError(
            f"{job.name} diverged at step {step + 1}: its loss is not a number, or far above a blind guess. "
            f"Lower its learning_rate ({settings.learning_rate:g}) or raise its warmup."
        )
