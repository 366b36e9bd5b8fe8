"""The exhibits of `08_tasks`."""

from typing import Any

import pandas as pd

from nepali_study.params import Tasks
from nepali_study.records import Record
from nepali_study.reporting.exhibits import OURS, PUBLISHED, THEIRS, Table, group, span
from nepali_study.study import Study

NOTEBOOK = "08_tasks"
SPECS = dict.fromkeys(["score", "low", "high", "published"], ".3f")


def _settings(study: Study) -> Tasks:
    assert study.params.tasks
    return study.params.tasks


def cut(record: Record) -> str:
    """How a model was cut down, if it was."""
    return f"first {layers} layers" if (layers := record.parameters.get("layers")) else ""


def measured(found: dict[str, Any]) -> dict[str, Any]:
    low, high = found["interval"]
    return {"measure": found["measure"], "score": found["score"], "low": low, "high": high}


def data(study: Study) -> Table:
    seen, rows = study.records(NOTEBOOK)["seen"].results["seen"], []
    for name, record in group(study, NOTEBOOK, "data/").items():
        counts = {split.title(): record.results["sentences"][split] for split in ("train", "dev", "test")}
        more = {"Test words": record.results["words"]["test"], "Test sentences in the corpus": seen[name]}
        rows.append({"Data set": name, "Task": record.parameters["task"], **counts, **more})
    caption = (
        "Sentences in each split. A split that the source lacks is drawn with the seed. The last column "
        "counts test sentences of 20 letters or more that occur, unlabelled, in our pretraining text."
    )
    return Table("task_data", caption, pd.DataFrame(rows))


def results(study: Study) -> Table:
    rows = []
    for name, record in group(study, NOTEBOOK, "score/").items():
        dataset, model = name.split("/")
        task = {"task": record.parameters.get("task", "analogy"), "dataset": dataset, "model": model}
        rows += [
            task | {"cut": cut(record)} | measured(each) | {"source": OURS} for each in record.results["test"]
        ]
    for dataset, source in _settings(study).datasets.items():
        for model, score in PUBLISHED["tasks"].get(source.path, {}).items():
            row = {"task": source.task, "dataset": dataset, "model": model, "cut": "", "measure": "entity F1"}
            rows.append(row | {"score": score, "source": THEIRS})
    caption = "Every result on the tasks' test splits, with the ends of its 95% interval. One seed."
    return Table("tasks", caption, pd.DataFrame(rows), SPECS, shown=False)


def overview(study: Study) -> Table:
    rows = results(study).data.drop_duplicates(["dataset", "model"])  # a task's first measure is its score
    notes = rows.cut.where(rows.source == OURS, THEIRS)
    rows["Model"] = rows.model + notes.map(lambda note: f" ({note})" if note else "")
    rows["cell"] = [
        f"{100 * score:.1f}" + ("" if pd.isna(low) else f" ±{50 * (high - low):.1f}")
        for score, low, high in zip(rows.score, rows.low, rows.high, strict=True)
    ]
    table = rows.pivot(index="Model", columns="dataset", values="cell").loc[
        rows.Model.unique(), rows.dataset.unique()
    ]
    measures = "; ".join(
        f"{', '.join(each.dataset.unique())}: {name}" for name, each in rows.groupby("measure", sort=False)
    )
    caption = (
        f"Test scores in percent, with half the width of the 95% interval ({measures}). One seed. The BiLSTM "
        "over fastText is a stand-in for ELMo, UDPipe and Stanza. An empty cell was not run."
    )
    return Table("tasks_by_model", caption, table.reset_index())


def analogies(study: Study) -> list[Table]:
    rows = [
        {
            "Model": name,
            "All": (test := record.results["test"][0])["score"],
            "95% interval": span(test["interval"], ".1f", 100),
        }
        | record.results["categories"]
        for name, record in group(study, NOTEBOOK, "score/analogies/").items()
    ]
    if not rows:
        return []
    asked = next(iter(group(study, NOTEBOOK, "score/analogies/").values()))
    ours = " The questions are model-written and model-labelled." * (
        asked.parameters["source"] == "nepali-analogies"
    )
    caption = (
        f"Accuracy on {asked.results['questions']} analogies with four options each, none of them in the "
        f"prompt. Chance is 25%.{ours}"
    )
    return [Table("analogies", caption, pd.DataFrame(rows), dict.fromkeys(rows[0], ".1%"))]


def winners(study: Study) -> list[str]:
    ours, said = results(study).data.query("source == @OURS").drop_duplicates(["dataset", "model"]), []
    for dataset, rows in ours.groupby("dataset", sort=False):
        best, *rest = rows.sort_values("score", ascending=False, kind="stable").to_dict("records")
        close = ", ".join(row["model"] for row in rest if row["high"] >= best["low"])
        overlap = f" Its interval overlaps that of {close}." if close else ""
        said.append(
            f"{dataset}: {best['model']} has the highest {best['measure']}, {best['score']:.3f}.{overlap}"
        )
    return said


def exhibits(study: Study) -> list[Table]:
    return [data(study), overview(study), results(study), *analogies(study)]
