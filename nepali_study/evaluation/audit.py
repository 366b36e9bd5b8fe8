"""What a benchmark's dates and wrong labels do to its scores."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from nepali_study.data import articles as labelled
from nepali_study.data.views import times
from nepali_study.evaluation import predictions, statistics
from nepali_study.jobs import Job
from nepali_study.storage import Artifact


def date_alone(job: Job, articles: Artifact) -> dict[str, Any]:
    """Each text gets the class of the training text that is nearest in time."""
    table = labelled.load(articles)
    when, train = times(table).to_frame(), table.split == "train"
    if when[0].isna().any():
        return {"dated": False}
    # A tree takes differences; the default method squares the times, and loses their seconds.
    nearest = KNeighborsClassifier(1, algorithm="kd_tree").fit(when[train], table.label[train])
    table["guess"] = nearest.predict(when)
    predictions.save(job, list(table.guess[table.split == "test"]))
    right = (table.guess == table.label).groupby(table.split).mean()
    return {"dated": True, "chosen": {f"{name}_accuracy": right[name] for name in ("dev", "test")}}


def suspects(probabilities: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Confident learning: the likeliest class is another, and as likely as it is for its own texts."""
    own = pd.Series(probabilities[np.arange(len(labels)), labels]).groupby(labels).mean()
    thresholds = own.reindex(range(probabilities.shape[1]), fill_value=np.inf).to_numpy()
    confident = np.where(probabilities >= thresholds, probabilities, 0)
    return confident.any(1) & (confident.argmax(1) != labels) & (probabilities.argmax(1) != labels)


def label_noise(job: Job, articles: Artifact, classifier: Artifact) -> dict[str, Any]:
    """The share of suspect labels in the training split, from a classifier's cross-validated guesses."""
    table = labelled.load(articles)
    labels = pd.factorize(table.label, sort=True)[0][table.split == "train"]
    flagged = suspects(predictions.probabilities(classifier, "train"), labels)
    return {"share": flagged.mean(), "interval": statistics.accuracy_interval(flagged), "texts": len(flagged)}
