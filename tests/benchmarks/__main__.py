"""`make bench`: ours and the peer in turn, in separate processes. Leave the machine alone while it runs."""

import argparse
import json
import subprocess
import sys
import timeit
from dataclasses import asdict, replace
from statistics import median

import pandas as pd

from nepali_study import records, storage
from tests.benchmarks import workloads
from tests.benchmarks.workloads import FOLDER, OUT, WORKLOADS, prepare_inputs

ORDER = [*WORKLOADS, "time-to-loss"]
PEER_SECONDS = 1800


def turn(side, request):
    reply = FOLDER / "reply.json"
    command = [sys.executable, "-m", "tests.benchmarks.side", side, str(reply), json.dumps(request)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return json.loads(reply.read_bytes())


def matrix_rate():
    """GFLOP/s of large products, in the precision that training uses here."""
    import torch

    from nepali_study.training import device, kernels

    name = device.choose("auto")
    kind = {"no": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}[device.precision(name)]
    size = 2048 if name == "cpu" else 8192
    matrix = torch.randn(size, size, dtype=kind, device=name)
    with kernels.for_cpu():
        seconds = timeit.repeat(
            lambda: torch.nn.functional.linear(matrix, matrix)[0, 0].item(), number=1, repeat=20
        )
    return {"precision": str(kind), "gflops": 2 * size**3 / min(seconds) / 1e9}


def speed(names, rounds):
    """Where `compile` is open, the peer tries both ways in the first round and keeps the faster."""
    request = {name: [asdict(WORKLOADS[name])] for name in names}
    undecided = {
        name: [each | {"compile": False}] for name, [each] in request.items() if each["compile"] is None
    }
    found = {name: {"workload": request[name][0], "stock": [], "ours": []} for name in names}
    eager = turn("stock", undecided) if undecided else {}
    for name in undecided:
        request[name][0]["compile"] = True
    for number in range(rounds):
        for side in ("stock", "ours"):
            print(f"round {number + 1} of {rounds}: {side}", flush=True)
            for name, result in turn(side, request).items():
                found[name][side].append(result)
        while eager:
            name, result = eager.popitem()
            found[name]["peer_tried"] = {"eager": result["rate"], "compiled": found[name]["stock"][0]["rate"]}
            if result["rate"] > found[name]["stock"][0]["rate"]:
                found[name]["stock"], request[name][0]["compile"] = [result], False
        yield found


def time_to_loss():
    """The peer's 30 minutes are the tokens that it trains in that time, at the rate that `speed` measured."""
    name = "mlm-distilbert-small"
    if not (OUT / f"records/{name}.json").exists():
        raise SystemExit("Run `make bench` first.")
    rate = median(run["rate"] for run in records.read_versioned(OUT / f"records/{name}.json")["stock"])
    settings = asdict(replace(WORKLOADS[name], kind="time_to_loss", unit="seconds"))
    peer = turn("ours", {"run": [settings | {"kind": "paper_recipe"}, int(rate * PEER_SECONDS)]})["run"]
    ours = turn("ours", {"run": [settings, peer["loss"]]})["run"]
    return {
        "time-to-loss": {"workload": settings, "stock": [peer | {"seconds": PEER_SECONDS}], "ours": [ours]}
    }


def row(name, record):
    unit, stock, ours = record["workload"]["unit"], record["stock"], record["ours"]
    key = "seconds" if unit == "seconds" else "rate"
    ratios = [b[key] / a[key] if key == "rate" else a[key] / b[key] for a, b in zip(stock, ours, strict=True)]
    if not ours[0].get("reached", True):
        ratios = [float("nan")]
    share = median(run.get("gflops", float("nan")) for run in ours) / record["matrix_rate"]["gflops"]
    medians = {
        side: round(median(run[key] for run in runs)) for side, runs in [("baseline", stock), ("ours", ours)]
    }
    spread = {"ratio": median(ratios), "ratio_low": min(ratios), "ratio_high": max(ratios)}
    return {"workload": name, "unit": unit, **medians, **spread, "share_of_matrix_rate": share}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ORDER, default=list(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    prepare_inputs()
    context = workloads.context() | {"matrix_rate": matrix_rate()}
    names = [name for name in options.only if name in WORKLOADS]
    for found in speed(names, options.rounds) if names else []:
        save(found, context)  # after every round, so that an interruption loses one at most
    if "time-to-loss" in options.only:
        save(time_to_loss(), context)


def save(found, context):
    for name, record in found.items():
        storage.write(OUT / "records" / f"{name}.json", storage.to_json(context | record))
    paths = {name: OUT / "records" / f"{name}.json" for name in ORDER}
    table = pd.DataFrame(
        row(name, records.read_versioned(path)) for name, path in paths.items() if path.exists()
    )
    storage.write(OUT / "speed.csv", table.round(2).to_csv(index=False, lineterminator="\n").encode())
    print(table.round(2).to_string(index=False))


if __name__ == "__main__":
    main()
