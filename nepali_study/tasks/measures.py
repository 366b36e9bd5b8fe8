"""Each task's measures, with intervals from resampling sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import confusion_matrix

from nepali_study.evaluation import statistics

Parts = dict[str, np.ndarray]  # for each measure, each sentence's numerator and denominator


def _parts(task: str, gold: pd.DataFrame, tags: Sequence[list[str]], heads: Sequence[list[int]]) -> Parts:
    if task == "ner":
        pairs = [
            (set(get_entities(list(a))), set(get_entities(b))) for a, b in zip(gold.tags, tags, strict=True)
        ]
        return {"entity F1": np.array([(2 * len(a & b), len(a) + len(b)) for a, b in pairs])}
    tagged = [(a == np.array(b))[a != ""] for a, b in zip(map(np.array, gold.tags), tags, strict=True)]
    right = {"accuracy": tagged}
    if task == "parsing":
        attached = [np.equal(a, b) for a, b in zip(gold.heads, heads, strict=True)]
        right = {"LAS": list(map(np.logical_and, tagged, attached)), "UAS": attached}
    return {name: np.array([(each.sum(), len(each)) for each in rows]) for name, rows in right.items()}


def measure(
    task: str, gold: pd.DataFrame, tags: Sequence[list[str]], heads: Sequence[list[int]]
) -> list[dict[str, Any]]:
    """The task's score first, then any other measure."""
    found = [
        {"measure": name, "score": parts[:, 0].sum() / max(parts[:, 1].sum(), 1)}
        | {"interval": statistics.ratio_interval(*parts.T)}
        for name, parts in _parts(task, gold, tags, heads).items()
    ]
    if task == "sentiment":
        confusion = confusion_matrix(gold.label, [each[0] for each in tags])
        macro = {"score": statistics.macro_f1(confusion), "interval": statistics.macro_f1_interval(confusion)}
        found.insert(0, {"measure": "macro-F1", **macro})
    return found
