"""Other views of the labelled texts: for refitting, learning curves, and the audit of a benchmark."""

from typing import Any

import numpy as np
import pandas as pd

from nepali_study.data import articles as labelled
from nepali_study.jobs import Job
from nepali_study.storage import Artifact


def _save(job: Job, table: pd.DataFrame) -> dict[str, Any]:
    table.to_parquet(job.out / labelled.FILE, index=False)
    return {"texts": {name: int((table.split == name).sum()) for name in labelled.SPLITS}}


def times(table: pd.DataFrame) -> pd.Series:
    """The Unix time that a text's file is named after, where it is. Only the audit reads it."""
    return table.id.str.extract(r"(?:^|/)(\d{9,10})\.\w+$")[0].astype(float)


def with_dev_in_train(job: Job, articles: Artifact) -> dict[str, Any]:
    table = labelled.load(articles)
    return _save(job, pd.concat([table, table[table.split == "dev"].assign(split="train")]))


def with_fewer_labels(job: Job, articles: Artifact, size: int) -> dict[str, Any]:
    """A random sample of the training texts. A smaller one lies within every larger one."""
    table = labelled.load(articles)
    order = np.random.default_rng(job.run.seed).permutation(table.index[table.split == "train"])
    return _save(job, table.drop(order[size:]))


def with_earliest_as_dev(job: Job, articles: Artifact) -> dict[str, Any]:
    """Each class keeps its number of dev texts, and they are its earliest outside the test split."""
    table = labelled.load(articles)
    rest = table[table.split != "test"]
    sizes = (rest.split == "dev").groupby(rest.label).transform("sum")
    early = times(rest).groupby(rest.label).rank(method="first") <= sizes
    table.loc[rest.index, "split"] = np.where(early, "dev", "train")
    return _save(job, table)


def without_edges(job: Job, articles: Artifact, first: int, last: int) -> dict[str, Any]:
    """Each text loses its first and last characters, and the words that the cuts go through."""
    table = labelled.load(articles)
    return _save(job, table.assign(text=[" ".join(t[first:-last].split(" ")[1:-1]) for t in table.text]))
