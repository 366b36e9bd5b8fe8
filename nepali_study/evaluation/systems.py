"""The classifiers without an encoder of their own: a stronger linear one, and an ensemble."""

from typing import Any

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from nepali_study.data import articles as labelled
from nepali_study.evaluation import baselines, predictions
from nepali_study.jobs import Job
from nepali_study.params import Audit, Feature
from nepali_study.storage import Artifact

_SHARPNESS = 4  # turns an SVM's margins into probabilities
_FOLDS = 5
_LETTERS = regex.compile(r"[\p{L}\p{M}\u200c\u200d]+")


def _vectorizer(feature: Feature, edges: Audit) -> TfidfVectorizer:
    if feature == "words":
        return baselines.vectorizer()
    if feature == "spaced-words":  # with their punctuation, which differs from site to site
        return TfidfVectorizer(analyzer=str.split, sublinear_tf=True)
    view = {
        "first": lambda text: f"^{text[: edges.first]}",
        "last": lambda text: f"{text[-edges.last :]}$",
        "shapes": lambda text: _LETTERS.sub("a", text),
    }[feature]
    return TfidfVectorizer(analyzer="char", preprocessor=view, ngram_range=(1, 4), sublinear_tf=True)


def tfidf(table: pd.DataFrame, features: dict[Feature, float], edges: Audit) -> sparse.csr_matrix:
    """A row for each text. Only the training texts make the vocabulary and its weights."""
    train, parts = (table.split == "train").to_numpy(), []
    for feature, weight in features.items():
        vectorizer = _vectorizer(feature, edges)
        both = [vectorizer.fit_transform(table.text[train]), vectorizer.transform(table.text[~train])]
        parts.append(sparse.vstack(both) * (weight / np.linalg.norm(list(features.values()))))
    return sparse.hstack(parts, "csr")[np.argsort(np.argsort(~train, kind="stable"))]


def rarity(labels: np.ndarray) -> np.ndarray:
    """Small classes count more, by the root of their rarity. On dev this raises accuracy and macro-F1."""
    return compute_sample_weight("balanced", labels) ** 0.5


def conclude(job: Job, table: pd.DataFrame, found: dict[str, np.ndarray]) -> dict[str, Any]:
    """Save each split's probabilities, and give their accuracies."""
    classes, point = sorted(set(table.label)), {}
    for name, values in found.items():
        predictions.save_probabilities(job, values, classes, name)
        point[f"{name}_accuracy"] = (
            np.array(classes)[values.argmax(1)] == table.label[table.split == name]
        ).mean()
    return {"chosen": point}


def linear(
    job: Job,
    articles: Artifact,
    features: dict[Feature, float],
    edges: Audit | None = None,
    cross_validate: bool = False,
) -> dict[str, Any]:
    """An SVM on weighted TF-IDF features. Cross-validation adds a fair guess for each training text."""
    table = labelled.load(articles)
    rows = {name: np.flatnonzero(table.split == name) for name in labelled.SPLITS}
    labels, classes = pd.factorize(table.label, sort=True)
    held_out, matrix = np.concatenate([rows["dev"], rows["test"]]), tfidf(table, features, edges or Audit())
    margins = np.full((len(table), len(classes)), -np.inf)

    def guess(trained: np.ndarray, asked: np.ndarray) -> int:
        if len(seen := np.unique(labels[trained])) == 1:
            margins[asked, seen[0]] = 0
            return 0
        weights = 1.5 * rarity(labels[trained])
        by_class = dict(zip(labels[trained], weights, strict=True))
        svm = LinearSVC(tol=1e-2, class_weight=by_class, random_state=job.run.seed)
        svm.fit(matrix[trained], labels[trained])
        scores = svm.decision_function(matrix[asked])
        margins[np.ix_(asked, seen)] = scores if scores.ndim == 2 else np.stack([-scores, scores], 1)
        return svm.coef_.size

    train = rows.pop("train")
    weights = guess(train, held_out)
    if cross_validate:
        folds = KFold(min(_FOLDS, len(train)), shuffle=True, random_state=job.run.seed)
        for trained, asked in folds.split(train):
            guess(train[trained], train[asked])
        rows["train"] = train
    found = {name: softmax(_SHARPNESS * margins[places], 1) for name, places in rows.items()}
    return conclude(job, table, found) | {"weights": weights}


def ensemble(
    job: Job, articles: Artifact, members: list[Artifact], weights: list[float], balance: float
) -> dict[str, Any]:
    table = labelled.load(articles)
    shares = ((table.split == "train").groupby(table.label).sum().clip(lower=1)).to_numpy()
    found = {}
    for name in ("dev", "test"):
        mean = np.average([predictions.probabilities(each, name) for each in members], 0, weights)
        tilted = mean / shares**balance
        found[name] = tilted / tilted.sum(1, keepdims=True)
    return conclude(job, table, found)
