"""Running a training job on several processes with torchrun. Run as a module, this is one of them."""

import io
import json
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nepali_study import progress, storage
from nepali_study.errors import StudyError
from nepali_study.helpers import end_with

if TYPE_CHECKING:
    from nepali_study.jobs import Job

SHARED = {"pretrain", "finetune", "learn_task"}  # the jobs that several processes can share
_REPLY = "reply.json"


def call(function: Callable[..., dict[str, Any]], job: "Job", arguments: dict[str, Any]) -> dict[str, Any]:
    run = job.run
    if function.__name__ not in SHARED or (run.processes == 1 and not run.torchrun):
        return function(job, **arguments)
    request, reply, log = (job.scratch / name for name in ("request.pickle", _REPLY, "torchrun.log"))
    # Written afresh for every launch, so the processes read only what this one wrote.
    storage.write(request, pickle.dumps((function, job, arguments, socket.gethostname(), os.getpid())))
    reply.unlink(missing_ok=True)
    options = [f"--nproc-per-node={run.processes}", *(run.torchrun or ["--standalone"])]
    command = [*run.launcher, sys.executable, "-m", "torch.distributed.run", *options, "-m", __name__]
    with log.open("wb") as errors:
        # torchrun reports a failure at length. The processes' progress comes on their standard output.
        process = subprocess.Popen([*command, str(request)], stdout=progress.console(), stderr=errors)
        try:
            process.wait()
        finally:
            process.terminate()
            process.wait()
    if not reply.exists():
        raise StudyError(f"torchrun did not finish {job.name}. Its messages are in {log}.")
    answer = json.loads(reply.read_bytes())
    if "error" in answer:
        raise StudyError(answer["error"])
    job.earlier_seconds = answer["earlier_seconds"]
    return answer["results"]


def _work(request: Path) -> None:
    function, job, arguments, host, launcher = pickle.loads(request.read_bytes())
    if host == socket.gethostname():
        end_with(launcher)
    rank = int(os.environ["RANK"])
    if rank:
        job = replace(job, out=job.scratch / f"rank-{rank}", run=job.run.model_copy(update={"log_to": None}))
        job.out.mkdir(exist_ok=True)
    progress.show_on(io.StringIO() if rank else sys.stdout)
    try:
        answer = {"results": function(job, **arguments), "earlier_seconds": job.earlier_seconds}
    except (StudyError, OSError) as error:
        answer = {"error": str(error)}
    if not rank:
        storage.write(job.scratch / _REPLY, storage.to_json(answer))
    elif "error" in answer:
        print(answer["error"], file=sys.stderr)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
