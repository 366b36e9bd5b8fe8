"""Tables and figures as values, and what they are made from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from matplotlib.figure import Figure

from nepali_study.params import Params
from nepali_study.records import Record
from nepali_study.study import Study

PUBLISHED: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("published.yaml").read_bytes())
OURS, THEIRS = "this run", "published"


@dataclass
class Table:
    name: str
    caption: str
    data: pd.DataFrame
    formats: dict[str, str] = field(default_factory=dict)  # by column, for readers; the CSV keeps numbers
    shown: bool = True  # a long table of every result is only saved, as CSV


@dataclass
class Plot:
    name: str
    caption: str
    data: pd.DataFrame
    figure: Figure


def is_demo(params: Params) -> bool:
    return params.data.labelled.path == "demo-articles"


def beside_paper(params: Params) -> bool:
    """Whether the paper's values belong in our tables. Beside a user's own data they would mislead."""
    return params.data.labelled.path in ("16nepalinews", "demo-articles")


def with_published(study: Study, rows: list[dict[str, Any]], table: str) -> pd.DataFrame:
    if not beside_paper(study.params):
        return pd.DataFrame(rows)
    theirs = [{"Source": THEIRS} | row for row in PUBLISHED[table]]
    return pd.DataFrame([{"Source": OURS} | row for row in rows] + theirs)


def group(study: Study, notebook: str, prefix: str) -> dict[str, Record]:
    """A notebook's records whose names start with the prefix, by the rest of their names."""
    found = study.records(notebook).items()
    return {name.removeprefix(prefix): record for name, record in found if name.startswith(prefix)}


def ancestry(records: dict[str, Record], name: str) -> dict[str, Record]:
    """A record, named with its notebook, and all that it rests on."""
    found = {name: records[name]}
    for earlier in records[name].inputs.keys() & records.keys():
        found |= ancestry(records, earlier)
    return dict(sorted(found.items()))


def scored(score: dict[str, Any]) -> dict[str, Any]:
    """The columns for a classifier's test scores."""
    accuracy = {"Accuracy": score["accuracy"], "95% interval": span(score["accuracy_interval"], ".1f", 100)}
    return accuracy | {"Macro-F1": score["macro_f1"], "F1 interval": span(score["macro_f1_interval"], ".2f")}


def span(interval: Any, spec: str, scale: float = 1) -> str:
    return "–".join(format(scale * end, spec) for end in interval)
