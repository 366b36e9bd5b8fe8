"""Choosing an epoch and a setting. Nothing here looks at the test split."""

from collections.abc import Iterable
from typing import Any

from nepali_study.records import Record


def _merit(point: dict[str, Any]) -> tuple[float, float]:
    return point["dev_accuracy"], -point.get("dev_loss", 0)


def best_point(curve: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The point of highest dev accuracy. A lower dev loss breaks a tie."""
    return max(curve, key=_merit)


def best_run(runs: Iterable[Record]) -> Record:
    return max(runs, key=lambda run: _merit(run.results["chosen"]))
