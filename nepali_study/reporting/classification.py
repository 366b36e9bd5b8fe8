"""The exhibits of `05_classification`."""

import math
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator, PercentFormatter

from nepali_study.evaluation.selection import best_run
from nepali_study.params import BASELINES
from nepali_study.records import Record
from nepali_study.reporting import style
from nepali_study.reporting.exhibits import OURS, THEIRS, Plot, Table, group, scored, with_published
from nepali_study.reporting.pretraining import scale
from nepali_study.study import Study

NOTEBOOK = "05_classification"
TINY = 20  # with fewer test texts, one text moves a class's recall by over five points


def _scores(study: Study) -> dict[str, Any]:
    return study.records(NOTEBOOK)["scores"].results


def _runs(study: Study) -> dict[str, list[Record]]:
    runs: dict[str, list[Record]] = {}
    for name, record in group(study, NOTEBOOK, "train/").items():
        runs.setdefault(name.partition("/")[0], []).append(record)
    return runs


def best_encoder(study: Study) -> str:
    """The encoder with the highest dev accuracy."""
    chosen = {name: best_run(runs) for name, runs in _runs(study).items() if name not in BASELINES}
    return max(chosen, key=lambda name: chosen[name].results["chosen"]["dev_accuracy"])


def _reading(study: Study) -> str:
    first, last = study.params.classification.max_words, study.params.classification.last_words
    read = f"the first {first}{f' and last {last}' if last else ''} words" if first else "one window"
    return f"Encoders read {read}; the SVM reads whole texts."


def table5(study: Study) -> Table:
    rows = []
    for name, runs in _runs(study).items():
        if name not in BASELINES:
            points = [(point, run) for run in runs for point in run.results["curve"]]
            point, run = max(points, key=lambda pair: pair[0]["test_accuracy"])
            rows.append(
                {"Model": name, "Learning rate": run.parameters["setting"]["learning_rate"]}
                | {"Epoch": point["epoch"], "Steps": point["step"], "Accuracy": point["test_accuracy"]}
                | {"Chosen on dev": _scores(study)["models"][name]["accuracy"]}
            )
    caption = (
        "Table 5. The paper's protocol: the highest test accuracy over all epochs and settings, which "
        "flatters a model. The last column is the test accuracy of the epoch and setting that dev chose."
    )
    specs = {"Learning rate": ".0e", "Accuracy": ".2%", "Chosen on dev": ".2%"}
    return Table(
        "table5_classification", caption + scale(study), with_published(study, rows, "table5"), specs
    )


def scores(study: Study) -> Table:
    rows = []
    for name, runs in _runs(study).items():
        score, run = _scores(study)["models"][name], best_run(runs)
        chosen = run.results["chosen"]
        setting = f"C = {chosen['C']:g}" if "C" in chosen else ""
        if "epoch" in chosen:
            setting = f"rate {run.parameters['setting']['learning_rate']:g}, epoch {chosen['epoch']}"
        rows.append(
            {"Model": name, "Chosen on dev": setting, "Dev accuracy": chosen["dev_accuracy"]} | scored(score)
        )
    tested = np.sum(score["confusion"])
    caption = (
        f"Scores on the {tested:,} test texts, with every choice made on dev. One seed. {_reading(study)}"
    )
    specs = {"Dev accuracy": ".1%", "Accuracy": ".1%", "Macro-F1": ".2f"}
    return Table("scores", caption, pd.DataFrame(rows), specs)


def accuracy(study: Study) -> Plot:
    rows = [
        {"Model": name, "Accuracy": score["accuracy"]}
        | dict(zip(["Low", "High"], score["accuracy_interval"], strict=True))
        for name, score in _scores(study)["models"].items()
    ]
    data = with_published(study, rows, "table5").drop(columns=["Epoch", "Steps"], errors="ignore")
    figure, [[axes]] = style.panels(1, 1, style.PAGE * 0.8, 0.8 + 0.2 * len(data))
    labels = []
    for place, row in enumerate(data.to_dict("records")):
        if row.get("Source", OURS) == THEIRS:
            axes.plot(row["Accuracy"], place, "o", color="black", markerfacecolor="white", markersize=4)
            labels.append(f"{row['Model']} (published)")
        else:
            look = style.line(study.params, row["Model"])
            axes.plot([row["Low"], row["High"]], [place, place], color=look["color"])
            axes.plot(row["Accuracy"], place, markersize=4, **look)
            labels.append(row["Model"])
        axes.text(
            1.01, place, f"{row['Accuracy']:.2%}", transform=axes.get_yaxis_transform(), va="center", size=7
        )
    axes.set(
        yticks=range(len(data)), yticklabels=labels, ylim=(len(data) - 0.5, -0.5), xlabel="Test accuracy"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return Plot("accuracy", "Test accuracy with 95% intervals." + scale(study), data, figure)


def figure2(study: Study) -> Plot:
    encoders = {name: runs for name, runs in _runs(study).items() if name not in BASELINES}
    columns = len(encoders) if len(encoders) <= 4 else 3
    rows = math.ceil(len(encoders) / columns)
    figure, grid = style.panels(
        rows, columns, min(style.PAGE, style.COLUMN * columns), 2.4 * rows, sharey=True
    )
    frames = []
    for axes, (name, runs) in zip(grid.flat, encoders.items(), strict=False):
        colour = style.line(study.params, name)["color"]
        for number, run in enumerate(runs):
            curve, rate = pd.DataFrame(run.results["curve"]), run.parameters["setting"]["learning_rate"]
            look = {"linestyle": style.DASHES[number % 4], "marker": style.MARKERS[number % 7]}
            axes.plot(curve.epoch, curve.test_accuracy, color=colour, label=f"rate {rate:g}", **look)
            frames.append(curve.assign(model=name, learning_rate=rate))
        axes.axhline(_scores(study)["models"]["tfidf-svm"]["accuracy"], color=style.GREY, linestyle=":")
        axes.set(title=name, xlabel="Epoch")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.legend(fontsize=6)
    for axes in grid.flat[len(encoders) :]:
        axes.remove()
    grid[0, 0].set(ylabel="Test accuracy")
    caption = "Figure 2. Test accuracy after each epoch. The dotted line is TF-IDF with an SVM."
    return Plot("figure2_classification", caption, pd.concat(frames), figure)


def paired_tests(study: Study) -> Table:
    data = pd.DataFrame(_scores(study)["pairs"])
    data.columns = pd.Index(["First", "Second", "Only first right", "Only second right", "p", "Corrected p"])
    better = data.First.where(data["Only first right"] > data["Only second right"], data.Second)
    data["Better"] = better.where(data["Corrected p"] < 0.05, "undecided")
    caption = "McNemar's exact test for every pair, with Holm's correction, at the 5% level."
    return Table("paired_tests", caption, data, {"p": ".2g", "Corrected p": ".2g"})


def per_class(study: Study) -> Table:
    data = pd.DataFrame({"Class": _scores(study)["classes"]})
    for name, score in _scores(study)["models"].items():
        confusion = np.array(score["confusion"])
        data["Test texts"] = confusion.sum(1)
        data[name] = 2 * confusion.diagonal() / pd.Series(confusion.sum(0) + confusion.sum(1))
    data["Tiny"] = np.where(data["Test texts"] < TINY, "yes", "")
    data = data.sort_values("Test texts", ascending=False, kind="stable")
    caption = f"F1 by class. A tiny class has fewer than {TINY} test texts, and its score is mostly chance."
    return Table("per_class", caption, data, dict.fromkeys(_scores(study)["models"], ".2f"))


def confusion(study: Study) -> Plot:
    name, classes = best_encoder(study), _scores(study)["classes"]
    counts = pd.DataFrame(_scores(study)["models"][name]["confusion"], classes, classes)
    order = counts.sum(axis=1).sort_values(ascending=False, kind="stable").index[:30]
    shown = counts.loc[order, order]
    side = min(style.PAGE, 2.4 + 0.17 * len(order))
    figure, [[axes]] = style.panels(1, 1, side, side * 0.9)
    shares = shown.div(counts.sum(axis=1)[order].clip(lower=1), axis=0)
    ticks = [label[:30] for label in order]
    numbers = {"annot": shown.astype(str).replace("0", ""), "fmt": "", "annot_kws": {"size": 6}}
    sns.heatmap(
        shares,
        vmin=0,
        vmax=1,
        cmap="Blues",
        cbar=False,
        xticklabels=ticks,
        yticklabels=ticks,
        ax=axes,
        **numbers,
    )
    axes.set(xlabel=f"Predicted by {name}", ylabel="Label")
    axes.tick_params("y", rotation=0)
    data = counts.rename_axis(index="Label", columns="Prediction").stack().reset_index(name="Texts")
    caption = (
        f"The {len(order)} largest classes under {name}, the best encoder on dev. Colour is the row's share."
    )
    return Plot("confusion", caption, data, figure)
