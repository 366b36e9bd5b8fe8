"""The predictions that every classifier leaves behind."""

import json

import numpy as np
import pandas as pd

from nepali_study import storage
from nepali_study.data import articles as labelled
from nepali_study.jobs import Job
from nepali_study.storage import Artifact


def save(job: Job, labels: list[str], split: str = "test") -> None:
    (job.out / f"{split}_predictions.json").write_bytes(storage.to_json(labels))


def save_probabilities(job: Job, values: np.ndarray, classes: list[str], split: str) -> None:
    """A row for each text and a column for each class, in sorted order. The likeliest is the prediction."""
    np.save(job.out / f"{split}_probabilities.npy", values.astype(np.float32))
    save(job, [classes[number] for number in values.argmax(1)], split)


def probabilities(classifier: Artifact, split: str) -> np.ndarray:
    return np.load(classifier.path / f"{split}_probabilities.npy")


def load(classifier: Artifact, articles: Artifact, split: str = "test") -> pd.DataFrame:
    """`id`, `label` and `prediction` for every text of the split."""
    predicted = json.loads((classifier.path / f"{split}_predictions.json").read_bytes())
    return labelled.load(articles, split)[["id", "label"]].assign(prediction=predicted)
