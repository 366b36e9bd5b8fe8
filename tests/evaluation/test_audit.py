"""The audit's estimates on data whose answer is known, and the views and systems that it uses."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from nepali_study.data import articles, views
from nepali_study.evaluation import audit, predictions
from nepali_study.evaluation.systems import ensemble, linear
from nepali_study.reporting.audit import most_disagreements
from nepali_study.storage import Artifact, digest


@pytest.fixture
def dated(tmp_path):
    """Two classes, each with its own week and word. One label in ten is flipped."""
    rows = [
        {"id": f"x/{1450000000 + 10**6 * (n % 2) + n}.txt", "text": f"सुरु यो {'कख'[n % 2]} हो अन्त"}
        | {"label": "ab"[(n + (n % 20 in (6, 7))) % 2], "split": ["train", "test", "train", "dev"][n // 100]}
        for n in range(400)
    ]
    pd.DataFrame(rows).to_parquet(tmp_path / articles.FILE)
    return Artifact("dated", tmp_path, digest(tmp_path))


def test_label_noise_finds_the_flipped_share(run_job, dated):
    _, classifier = run_job(linear, articles=dated, features={"words": 1}, cross_validate=True)
    assert 0.03 < run_job(audit.label_noise, articles=dated, classifier=classifier)[0]["share"] <= 0.1
    sure = np.repeat([[0.9, 0.1], [0.1, 0.9]], 10, 0)
    assert np.flatnonzero(audit.suspects(sure, np.array([1] + [0] * 9 + [1] * 10))).tolist() == [0]


def test_dates_are_read_only_where_there_are_some(run_job, dated, sample):
    assert run_job(audit.date_alone, articles=dated)[0]["chosen"]["test_accuracy"] == 0.9
    assert run_job(audit.date_alone, articles=sample.articles)[0] == {"dated": False}


def test_no_view_moves_a_test_text(run_job, dated):
    made = {
        "early": run_job(views.with_earliest_as_dev, articles=dated),
        "refit": run_job(views.with_dev_in_train, articles=dated),
        "fewer": run_job(views.with_fewer_labels, articles=dated, size=7),
        "inner": run_job(views.without_edges, articles=dated, first=2, last=2),
    }
    assert [results["texts"]["train"] for results, _ in made.values()] == [200, 300, 7, 200]
    for _, view in made.values():
        assert list(articles.load(view, "test").id) == list(articles.load(dated, "test").id)
    assert set(articles.load(made["inner"][1]).text) == {"यो क हो", "यो ख हो"}
    times = [articles.load(made["early"][1], name).groupby("label").id for name in ("dev", "train")]
    assert (times[0].max() < times[1].min()).all()


def test_an_ensemble_is_the_weighted_mean(run_job, sample):
    members = [run_job(linear, articles=sample.articles, features={name: 1})[1] for name in ("words", "last")]
    _, both = run_job(ensemble, articles=sample.articles, members=members, weights=[3, 1], balance=0)
    first, other, mean = (predictions.probabilities(each, "test") for each in [*members, both])
    assert mean == pytest.approx(0.75 * first + 0.25 * other, abs=1e-6)


def test_a_lead_of_nine_holds_only_among_few_disagreements():
    most = most_disagreements(9, 329)
    p = [mcnemar([[0, (n + 9) // 2], [(n - 9) // 2, 0]]).pvalue for n in (most, most + 2)]
    assert p[0] < 0.05 <= p[1] and most_disagreements(2, 300) is None
