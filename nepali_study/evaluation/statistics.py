"""95% intervals and paired tests. All of them treat the texts as the sample, and the model as fixed."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import binomtest

RESAMPLES = 2000


def accuracy_interval(correct: np.ndarray) -> list[float]:
    """Wilson's interval."""
    return list(map(float, binomtest(int(correct.sum()), len(correct)).proportion_ci(method="wilson")))


def _middle(values: Any) -> list[float]:
    return np.quantile(values, [0.025, 0.975]).tolist()


def ratio_interval(tops: np.ndarray, bottoms: np.ndarray) -> list[float]:
    """A bootstrap interval of `sum(tops) / sum(bottoms)`."""
    random = np.random.default_rng(0)
    draws = (random.integers(len(tops), size=len(tops)) for _ in range(RESAMPLES))
    return _middle([tops[rows].sum() / max(bottoms[rows].sum(), 1) for rows in draws])


def macro_f1(confusion: np.ndarray) -> float:
    """The mean F1 of the classes that occur, as a label or as a prediction."""
    totals = confusion.sum(0) + confusion.sum(1)
    return float((2 * confusion.diagonal()[totals > 0] / totals[totals > 0]).mean())


def macro_f1_interval(confusion: np.ndarray) -> list[float]:
    """A bootstrap within each class, so that no resample loses a small one."""
    random = np.random.default_rng(0)
    sizes = confusion.sum(1)
    shares = confusion / sizes.clip(min=1)[:, None]
    return _middle([macro_f1(random.multinomial(sizes, shares)) for _ in range(RESAMPLES)])


def paired_tests(correct: dict[str, np.ndarray]) -> list[dict[str, Any]]:
    """McNemar's exact test for every pair of models, with Holm's correction for their number."""
    from statsmodels.stats.multitest import multipletests

    tests: list[dict[str, Any]] = []
    for first, second in combinations(correct, 2):
        wins, losses = (
            int((correct[first] > correct[second]).sum()),
            int((correct[first] < correct[second]).sum()),
        )
        p = binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
        tests.append({"first": first, "second": second, "only_first": wins, "only_second": losses, "p": p})
    corrected = multipletests([test["p"] for test in tests], method="holm")[1]
    return [test | {"p_holm": p} for test, p in zip(tests, corrected, strict=True)]
