"""The test predictions that every classifier leaves behind."""

import json

import pandas as pd

from nepali_study import storage
from nepali_study.data import articles as labelled
from nepali_study.jobs import Job
from nepali_study.storage import Artifact

FILE = "test_predictions.json"


def save(job: Job, labels: list[str]) -> None:
    (job.out / FILE).write_bytes(storage.to_json(labels))


def load(classifier: Artifact, articles: Artifact) -> pd.DataFrame:
    """`id`, `label` and `prediction` for every test text."""
    predicted = json.loads((classifier.path / FILE).read_bytes())
    return labelled.load(articles, "test")[["id", "label"]].assign(prediction=predicted)
