"""The labelled texts, split so that no copy of a held-out text is trained on."""

from typing import Any

import numpy as np
import pandas as pd

from nepali_study.data import overlap, sources
from nepali_study.data.text import bare_words, normalise, script_share
from nepali_study.errors import StudyError
from nepali_study.jobs import Job
from nepali_study.params import Data
from nepali_study.storage import Artifact

FILE = "articles.parquet"
SPLITS = ("train", "dev", "test")
_LENGTH_BINS = np.unique(np.geomspace(1, 10_000, 41).round())


def load(articles: Artifact, *splits: str) -> pd.DataFrame:
    """`id`, `text`, `label` and `split` of the texts in these splits."""
    return pd.read_parquet(articles.path / FILE, filters=[("split", "in", splits or SPLITS)])


def carve(table: pd.DataFrame, split: str, share: float, seed: int) -> None:
    """Move a share of each class out of train: at least one text, but never the last."""
    random = np.random.default_rng([seed, SPLITS.index(split)])
    for _, group in table[table.split == "train"].groupby("label"):
        count = min(max(round(share * len(group)), 1), len(group) - 1)
        table.loc[random.permutation(group.index)[:count], "split"] = split


def split(table: pd.DataFrame, data: Data, seed: int) -> tuple[pd.DataFrame, dict[str, int]]:
    """The table with all its splits, and the counts of rows dropped. A given test split stays whole."""
    given, table = set(table.split), table.copy()
    words = {row: bare_words(text) or text.encode().split() for row, text in table.text.items()}
    # A row is dropped by writing the reason in place of its split.
    table.loc[(table.text == "") & (table.split != "test"), "split"] = "empty"
    held_out_first = [row for name in reversed(SPLITS) for row in table.index[table.split == name]]
    repeats = pd.Series([overlap.fingerprint(words[row]) for row in held_out_first], held_out_first)
    table.loc[table.index.isin(repeats.index[repeats.duplicated()]) & (table.split != "test"), "split"] = (
        "repeat"
    )
    for name, share, trained in [("test", data.test_share, SPLITS[:2]), ("dev", data.dev_share, SPLITS[:1])]:
        if name not in given:
            carve(table, name, share, seed)
        held_out = overlap.HeldOut(table.text[table.split == name], data.max_overlap)
        rows = [row for row in table.index[table.split.isin(trained)] if held_out.overlaps(words[row])]
        table.loc[rows, "split"] = "overlaps held-out text"
    reasons = ("empty", "repeat", "overlaps held-out text")
    return table[table.split.isin(SPLITS)], {reason: int((table.split == reason).sum()) for reason in reasons}


def prepare_articles(job: Job, source: sources.Located, data: Data) -> dict[str, Any]:
    from nepali_study.data.readers import read_labelled

    columns = read_labelled(source.path, scratch=job.cleared_scratch(), **source.options).to_dict()
    table = pd.DataFrame(sources.verified(source, zip(*columns.values(), strict=True)), columns=list(columns))
    table["text"] = table.text.map(normalise)
    table["split"] = table.get("split", "train")
    sample = " ".join(text[:500] for text in table.text[:: len(table) // 2000 + 1])
    if (share := script_share(sample, data.script)) < data.min_script_share / 2:
        raise StudyError(f"{share:.0%} of the letters in {source.name} are {data.script}. Set data.script.")
    read = len(table)
    table, dropped = split(table, data, job.run.seed)
    counts = pd.crosstab(table.label, table.split).reindex(columns=SPLITS, fill_value=0)
    if not counts.sum().all() or np.count_nonzero(counts.train) < 2:
        sizes = ", ".join(f"{count} {name}" for name, count in counts.sum().items())
        raise StudyError(
            f"{source.name} has too few distinct texts: without copies and near-copies there are {sizes}. "
            "Every split needs a text, and train needs two classes."
        )
    table.to_parquet(job.out / FILE, index=False)
    lengths = table.text.map(lambda text: len(text.split()))
    return {
        "read": read,
        "dropped": dropped,
        "classes": counts.to_dict("index"),
        "median_words": float(lengths.median()),
        "length_bins": _LENGTH_BINS.tolist(),
        "length_counts": np.histogram(lengths.clip(1, _LENGTH_BINS[-1]), _LENGTH_BINS)[0].tolist(),
    }
