"""The exhibits of the audit in `05_classification`."""

from itertools import combinations
from typing import Any

import pandas as pd
from scipy.stats import binomtest

from nepali_study.reporting.classification import NOTEBOOK
from nepali_study.reporting.exhibits import PUBLISHED, Table, beside_paper, group, scored
from nepali_study.study import Study

_SPECS = {"Dev accuracy": ".1%", "Accuracy": ".1%", "Macro-F1": ".2f"}


def cues(study: Study) -> Table:
    scores, rows = study.records(NOTEBOOK)["audit/scores"].results["models"], []
    for name, record in group(study, NOTEBOOK, "audit/train/").items():
        if name in scores:
            view, model = name.split("/")
            dev = record.results["chosen"]["dev_accuracy"]
            rows.append(
                {"Model": model, "Texts": view.replace("-", " "), "Dev accuracy": dev} | scored(scores[name])
            )
    edges = study.params.classification.audit
    assert edges
    caption = (
        f"What a score rests on. The edges are a text's first {edges.first} and last {edges.last} "
        "characters. Without them, a model is trained and tested on the rest."
    )
    if study.records(NOTEBOOK)["audit/dates"].results["dated"]:
        caption += (
            " An earliest dev split holds out each class's earliest training texts in place of random ones. "
            "No other model of the study sees a date."
        )
    return Table("audit", caption, pd.DataFrame(rows).sort_values("Model", kind="stable"), _SPECS)


def second(study: Study) -> Table:
    first, other = (study.records(NOTEBOOK)[name].results["models"] for name in ("scores", "second/scores"))
    rows = [
        {"Model": name, **scored(score), "On the main set": first[name]["accuracy"]}
        for name, score in other.items()
    ]
    record = study.records(NOTEBOOK)["second/articles"]
    tested = sum(counts["test"] for counts in record.results["classes"].values())
    caption = f"The same models on {record.parameters['source']}, which has {tested} test texts. One seed."
    return Table("second_set", caption, pd.DataFrame(rows), _SPECS | {"On the main set": ".1%"})


def most_disagreements(lead: int, errors: int) -> int | None:
    """The most texts that only one of two models may get right, for McNemar's test to confirm this lead."""
    passing = [n for n in range(lead, errors + 1, 2) if n and binomtest((n + lead) // 2, n).pvalue < 0.05]
    return max(passing, default=None)


def published_gaps(study: Study) -> Table:
    size, rows = PUBLISHED["test_texts"], []
    ranked = sorted(PUBLISHED["table5"], key=lambda row: -row["Accuracy"])
    for first, other in combinations(ranked, 2):
        errors = [round(size * (1 - row["Accuracy"])) for row in (first, other)]
        most = most_disagreements(errors[1] - errors[0], sum(errors))
        row: dict[str, Any] = {
            "First": first["Model"],
            "Second": other["Model"],
            "Lead": errors[1] - errors[0],
        }
        told = (
            "never" if not most else "always" if most == sum(errors) else f"if they differ on at most {most}"
        )
        rows.append(row | {"Told apart": told})
    pairs = study.records(NOTEBOOK)["scores"].results["pairs"]
    encoders = study.params.classification.models.keys()
    ours = [p["only_first"] + p["only_second"] for p in pairs if encoders >= {p["first"], p["second"]}]
    caption = (
        f"Leads in the paper's Table 5, in articles out of {size:,}. McNemar's test at 5%, uncorrected, "
        "needs the number of articles that only one of the two gets right, which is not published."
    )
    if ours and study.params.data.labelled.path == "16nepalinews":
        caption += f" For pairs of our encoders it is {min(ours)} to {max(ours)}."
    return Table("published_gaps", caption, pd.DataFrame(rows))


def noise(study: Study) -> str:
    found = study.records(NOTEBOOK)["audit/noise"].results
    low, high = found["interval"]
    return (
        f"Confident learning flags {found['share']:.1%} of the training labels (95% interval {low:.1%} to "
        f"{high:.1%}). If as many test labels are wrong, and nothing in the text gives them away, no model "
        f"can pass {1 - found['share']:.0%}. The estimate includes the classifier's own confident mistakes, "
        "and misses wrong labels that it has learnt to expect."
    )


def exhibits(study: Study) -> list[Table]:
    if not (settings := study.params.classification.audit):
        return []
    makers = [cues, *[published_gaps] * beside_paper(study.params), *[second] * bool(settings.second)]
    return [make(study) for make in makers]
