"""Scoring the chosen classifiers on the test split, alone and against each other."""

from typing import Any

from sklearn.metrics import confusion_matrix

from nepali_study.data import articles as labelled
from nepali_study.evaluation import predictions, statistics
from nepali_study.jobs import Job
from nepali_study.storage import Artifact


def score(job: Job, articles: Artifact, classifiers: dict[str, Artifact]) -> dict[str, Any]:
    classes = sorted(set(labelled.load(articles).label))
    models, correct = {}, {}
    for name, classifier in classifiers.items():
        table = predictions.load(classifier, articles)
        correct[name] = (table.label == table.prediction).to_numpy()
        confusion = confusion_matrix(table.label, table.prediction, labels=classes)
        models[name] = {
            "accuracy": correct[name].mean(),
            "accuracy_interval": statistics.accuracy_interval(correct[name]),
            "macro_f1": statistics.macro_f1(confusion),
            "macro_f1_interval": statistics.macro_f1_interval(confusion),
            "confusion": confusion.tolist(),
        }
    return {"classes": classes, "models": models, "pairs": statistics.paired_tests(correct)}
