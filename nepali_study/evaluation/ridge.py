"""Kernel ridge regression on TF-IDF features and frozen encoders' states, with free leave-one-out guesses."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils import gen_batches

from nepali_study.data import articles as labelled
from nepali_study.errors import StudyError
from nepali_study.evaluation import systems
from nepali_study.jobs import Job
from nepali_study.params import Audit, Feature
from nepali_study.storage import Artifact

MAX_TEXTS = 25_000  # the kernel holds a number for each pair
# Chosen on 16NepaliNews' training and dev articles, where accuracy hardly moves with them.
PENALTY = 0.7
VIEWS = {"whole": (0.7, 2), "edges": (0.35, 1)}  # each view's weight beside TF-IDF's 1, and its sharpness
_LIKE_LENGTH = 0.4  # two texts of equal length count this much more in the whole view
_ROWS = 1024  # of the kernel, computed at once


def check_size(texts: int) -> None:
    if texts > MAX_TEXTS:
        raise StudyError(
            f"A system with `frozen` takes at most {MAX_TEXTS:,} texts, and there are {texts:,}. "
            "Remove `frozen` from it, which leaves a linear SVM."
        )


def _keys(texts: pd.Series) -> np.ndarray:
    return pd.util.hash_pandas_object(texts, index=False).to_numpy()


def save_states(job: Job, texts: pd.Series, views: dict[str, np.ndarray]) -> None:
    """By text, so that every view of the articles can find its own."""
    for name, values in {"texts": _keys(texts), **views}.items():
        np.save(job.out / f"{name}.npy", values)


def load_states(states: Artifact, view: str, texts: pd.Series) -> np.ndarray:
    places = pd.Series(range(len(keys := np.load(states.path / "texts.npy"))), keys)
    return np.load(states.path / f"{view}.npy", mmap_mode="r")[places[_keys(texts)]]


def products(rows: sparse.csr_matrix, trained: int) -> np.ndarray:
    """Of every row with each of the first ones. For common features a dense product is faster."""
    rows = rows.astype(np.float32)
    common = rows.getnnz(0) > rows.shape[0] / 16
    dense, rare = rows[:, common].toarray(), rows[:, ~common]
    found, others = dense @ dense[:trained].T, rare[:trained].T.tocsr()
    for part in gen_batches(len(found), _ROWS):
        found[part] += (rare[part] @ others).toarray()
    return found


def solve(kernel: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each training row's guess without itself, then the guesses for the other rows. It spoils the kernel."""
    own, others = np.split(kernel, [len(wanted)])
    own[np.diag_indices_from(own)] += PENALTY / weights
    inverse = linalg.inv(own.T, overwrite_a=True, check_finite=False, assume_a="pos")
    duals = inverse @ wanted
    return np.concatenate([wanted - duals / inverse.diagonal()[:, None], others @ duals])


def ridge(
    job: Job, articles: Artifact, features: dict[Feature, float], states: list[Artifact]
) -> dict[str, Any]:
    table = labelled.load(articles)
    table = pd.concat([table[table.split == name] for name in labelled.SPLITS], ignore_index=True)
    (labels, classes), trained = pd.factorize(table.label, sort=True), int((table.split == "train").sum())
    kernel = products(systems.tfidf(table, features, Audit()), trained)
    kernel += 1  # an intercept
    sizes = 2 * np.log1p(table.text.str.len().to_numpy(np.float32))  # a site has its usual lengths
    for each in states:
        for view, (weight, sharpness) in VIEWS.items():
            values = load_states(each, view, table.text)
            values = normalize(StandardScaler(copy=False).fit(values[:trained]).transform(values), copy=False)
            for part in gen_batches(len(kernel), _ROWS):
                alike = weight * np.exp(sharpness * (values[part] @ values[:trained].T - 1))
                if view == "whole":
                    alike *= 1 + _LIKE_LENGTH * np.exp(-np.square(sizes[part, None] - sizes[:trained]))
                kernel[part] += alike
    weights = systems.rarity(labels[:trained])
    wanted = np.eye(len(classes), dtype=np.float32)[labels[:trained]]
    guesses = solve(kernel, wanted, weights / weights.mean())
    scale = minimize_scalar(
        lambda s: -(log_softmax(s * guesses[:trained], 1) * wanted).sum(), bounds=(1, 30)
    ).x
    found = {name: softmax(scale * guesses[table.split == name], 1) for name in labelled.SPLITS}
    return systems.conclude(job, table, found) | {"weights": wanted.size}
