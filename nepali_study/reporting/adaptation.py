"""The exhibits of `07_adaptation`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from nepali_study.params import Adaptation
from nepali_study.records import Record
from nepali_study.reporting import style
from nepali_study.reporting.exhibits import (
    OURS,
    PUBLISHED,
    THEIRS,
    Plot,
    Table,
    ancestry,
    beside_paper,
    group,
    scored,
)
from nepali_study.study import Study

NOTEBOOK = "07_adaptation"


def _settings(study: Study) -> Adaptation:
    assert study.params.adaptation
    return study.params.adaptation


def _tflop(record: Record) -> float:
    return record.results.get("tflop") or record.results.get("curve", [{}])[-1].get("tflop", 0)


def _reads(study: Study, name: str) -> str:
    system = _settings(study).systems[name]
    if system.members:
        return f"ensemble of {', '.join(system.members)}"
    if system.frozen:
        return f"kernel ridge on TF-IDF and frozen {', '.join(system.frozen)}"
    if not system.setting:
        return "linear, whole text"
    epochs = f"{system.setting.epochs} epoch{'s' * (system.setting.epochs > 1)}"
    taught = f", taught by {system.teacher}" if system.teacher else ""
    return f"{system.max_words} + {system.last_words} words, {epochs}{taught}"


def _parts(study: Study, name: str) -> list[str]:
    """The records of all that a system needs to predict."""
    system = _settings(study).systems[name]
    members = [part for each in system.members or {} for part in _parts(study, each)]
    return list(dict.fromkeys([f"train/{name}", *(f"frozen/{each}" for each in system.frozen), *members]))


def _rows(study: Study) -> list[dict[str, Any]]:
    books = [NOTEBOOK, *["04_pretraining"] * study.has("04_pretraining")]
    records = {f"{book}/{name}": record for book in books for name, record in study.records(book).items()}
    scores, rows = records[f"{NOTEBOOK}/scores"].results["models"], []
    for name, system in _settings(study).systems.items():
        own, used = records[f"{NOTEBOOK}/train/{name}"], ancestry(records, f"{NOTEBOOK}/train/{name}")
        parts = [records[f"{NOTEBOOK}/{each}"] for each in _parts(study, name)]
        rows.append(
            {"System": name, "What": _reads(study, name)}
            | {"Weights (M)": sum(part.results.get("weights", 0) for part in parts) / 1e6}
            | {"TFLOP": sum(map(_tflop, used.values())) or np.nan}
            | {"Dev accuracy": np.nan if system.refit else own.results["chosen"]["dev_accuracy"]}
            | scored(scores[name])
        )
    return rows


def systems(study: Study) -> Table:
    settings, data = _settings(study), pd.DataFrame(_rows(study))
    caption = (
        f"Test scores of every system. The final ones, {settings.best_system} and the single encoder "
        f"{settings.best_encoder}, are named in the parameters. Words are those read from a text's start and "
        "end. A system without a dev score was trained on the dev texts too. TFLOP count our pretraining, "
        "adaptation, frozen passes and fine-tuning, and leave out the SVM, the ridge regression and a "
        "multilingual model's own pretraining."
    )
    specs = {
        "Weights (M)": ".1f",
        "TFLOP": ",.1f",
        "Dev accuracy": ".1%",
        "Accuracy": ".2%",
        "Macro-F1": ".2f",
    }
    return Table("systems", caption, data, specs)


def verdicts(study: Study) -> list[str]:
    settings, scores, said = _settings(study), study.records(NOTEBOOK)["scores"].results["models"], []
    finals = [("system", settings.best_system), ("single encoder", settings.best_encoder)]
    for (role, name), theirs in zip(finals, PUBLISHED["table5"], strict=False):
        score, (low, high) = scores[name], scores[name]["accuracy_interval"]
        text = (
            f"The final {role}, {name} ({_reads(study, name)}), scores {score['accuracy']:.2%} "
            f"({low:.1%} to {high:.1%}), with a macro-F1 of {score['macro_f1']:.2f}."
        )
        if study.params.data.labelled.path == "16nepalinews":
            side = "above" if score["accuracy"] > theirs["Accuracy"] + 5e-5 else "not above"
            where = "inside" if low <= theirs["Accuracy"] <= high else "outside"
            text += f" That is {side} the published {theirs['Accuracy']:.2%} of {theirs['Model']}, "
            text += f"which is {where} the interval."
        said.append(text)
    return said


def costs(study: Study) -> Plot:
    data = pd.DataFrame(_rows(study))[["System", "Weights (M)", "TFLOP", "Accuracy"]].assign(Source=OURS)
    theirs = [
        {"System": row["Model"], "Weights (M)": PUBLISHED["weights"][row["Model"]] / 1e6, "Source": THEIRS}
        | {"TFLOP": PUBLISHED["tflop"].get(row["Model"]), "Accuracy": row["Accuracy"]}
        for row in PUBLISHED["table5"]
        if row["Model"] in PUBLISHED["weights"] and beside_paper(study.params)
    ]
    data = pd.concat([data, pd.DataFrame(theirs)], ignore_index=True)
    figure, [panels] = style.panels(1, 2, style.PAGE, 2.6 + 0.05 * len(data), sharey=True)
    for axes, column, label in zip(
        panels, ["TFLOP", "Weights (M)"], ["Training compute (TFLOP)", "Weights (millions)"], strict=True
    ):
        for place, row in enumerate(data.to_dict("records")):
            name, look = (
                row["System"],
                {"color": "black", "marker": style.MARKERS[place % 7], "markerfacecolor": "white"},
            )
            name, look = (
                (f"{name} (published)", look)
                if row["Source"] == THEIRS
                else (name, style.line(study.params, name))
            )
            axes.plot(row[column], row["Accuracy"], label=name, **look | {"linestyle": "", "markersize": 5})
        axes.set(xscale="log", xlabel=label)
        style.plain_numbers(axes.xaxis)
    panels[0].set(ylabel="Test accuracy")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(*panels[1].get_legend_handles_labels(), loc="outside lower center", ncols=3, fontsize=6.5)
    caption = (
        "Accuracy against compute and size. A multilingual model's own pretraining is not counted. The "
        "published models' compute and size are derived from their architectures and tokens."
    )
    return Plot("accuracy_by_cost", caption, data, figure)


def labels(study: Study) -> list[Plot]:
    records = study.records(NOTEBOOK)
    total = sum(
        counts["train"] for counts in study.records("01_data")["articles"].results["classes"].values()
    )
    runs = {(*name.split("/"),): record for name, record in group(study, NOTEBOOK, "fewer/").items()}
    runs |= {(name, str(total)): records[f"train/{name}"] for name, _ in runs}
    if not runs:
        return []
    rows = [
        (name, min(int(size), total), run.results["chosen"]["test_accuracy"])
        for (name, size), run in runs.items()
    ]
    data = pd.DataFrame(rows, columns=["System", "Labelled texts", "Accuracy"]).sort_values(
        ["System", "Labelled texts"]
    )
    figure, [[axes]] = style.panels(1, 1, style.COLUMN, 2.3)
    for name, curve in data.groupby("System"):
        axes.plot(curve["Labelled texts"], curve.Accuracy, label=name, **style.line(study.params, str(name)))
    axes.set(xscale="log", xlabel="Labelled texts", ylabel="Test accuracy")
    style.plain_numbers(axes.xaxis)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()
    caption = "Accuracy against the number of labelled texts, with the same settings and one sample each."
    return [Plot("accuracy_by_labels", caption, data, figure)]


def seeds(study: Study) -> list[Table]:
    rows = []
    for name, system in _settings(study).systems.items():
        if system.seeds > 1:
            runs = [
                study.records(NOTEBOOK)[f"train/{name}"],
                *group(study, NOTEBOOK, f"repeat/{name}/").values(),
            ]
            found = pd.Series([run.results["chosen"]["test_accuracy"] for run in runs])
            rows.append(
                {
                    "System": name,
                    "Seeds": len(found),
                    "Mean": found.mean(),
                    "Lowest": found.min(),
                    "Highest": found.max(),
                }
            )
    caption = "Test accuracy over seeds of the last training step. The split and the encoder stay the same."
    specs = dict.fromkeys(["Mean", "Lowest", "Highest"], ".2%")
    return [Table("seeds", caption, pd.DataFrame(rows), specs)] if rows else []


def released(study: Study) -> str:
    found, run = (study.records(NOTEBOOK)[f"release/{name}"].results for name in ("encoder", "pretraining"))
    low, high = found["interval"]
    return (
        f"The released encoder has {run['weights'] / 1e6:.1f}M weights in {found['megabytes']:.1f} MB, and "
        f"read {run['curve'][-1]['tokens']:,} tokens. Its loss on the test texts at {found['mask_rate']:.0%} "
        f"masking is {found['test_loss']:.2f} ({low:.2f} to {high:.2f})."
    )


def exhibits(study: Study) -> list[Table | Plot]:
    return [systems(study), costs(study), *seeds(study), *labels(study)]
