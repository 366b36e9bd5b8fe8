"""Sending a curve to TensorBoard or Weights & Biases, if the parameters ask for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nepali_study.jobs import Job
from nepali_study.project import resolve


@contextmanager
def tracker(job: Job) -> Iterator[Callable[[dict[str, Any]], None]]:
    if not job.run.log_to:
        yield lambda point: None
        return
    from accelerate.tracking import LOGGER_TYPE_TO_CLASS

    folder = resolve(job.run.work) / "logs" / job.run.name
    options = {"logging_dir": folder} if job.run.log_to == "tensorboard" else {"name": job.name}
    project = job.name if job.run.log_to == "tensorboard" else job.run.name
    service = LOGGER_TYPE_TO_CLASS[job.run.log_to](project, **options)
    service.start()
    try:
        yield lambda point: service.log(point, step=point["step"])
    finally:
        service.finish()
