"""The exhibits of `01_data`."""

import pandas as pd

from nepali_study.reporting import style
from nepali_study.reporting.exhibits import Plot, Table
from nepali_study.study import Study

NOTEBOOK = "01_data"


def _classes(study: Study) -> pd.DataFrame:
    counts = pd.DataFrame(study.records(NOTEBOOK)["articles"].results["classes"]).T
    counts = counts.sort_values("train", ascending=False, kind="stable").rename(columns=str.capitalize)
    return counts.rename_axis("Class").reset_index()


def splits(study: Study) -> Table:
    dropped = study.records(NOTEBOOK)["articles"].results["dropped"]
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
    return Table("splits", f"Labelled texts by class and split. Dropped ({reasons}).", _classes(study))


def balance(study: Study) -> Plot:
    data = _classes(study).head(40)
    figure, [[axes]] = style.panels(1, 1, style.COLUMN, 0.8 + 0.14 * len(data))
    bars = axes.barh(range(len(data)), data.Train, tick_label=data.Class.str.slice(0, 30))
    axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=6)
    axes.set(xlabel="Training texts", xlim=(0, 1.2 * data.Train.max()), ylim=(len(data) - 0.4, -0.6))
    axes.grid(False, axis="y")
    return Plot("class_balance", f"The {len(data)} largest classes of the training split.", data, figure)


def lengths(study: Study) -> Plot:
    results = study.records(NOTEBOOK)["articles"].results
    bins = results["length_bins"]
    data = pd.DataFrame({"From": bins[:-1], "To": bins[1:], "Texts": results["length_counts"]})
    figure, [[axes]] = style.panels(1, 1, style.COLUMN, 1.9)
    axes.stairs(data.Texts, bins, fill=True)
    axes.axvline(results["median_words"], color="black", linestyle="--", label="median")
    axes.set(xscale="log", xlabel="Words", ylabel="Texts")
    style.plain_numbers(axes.xaxis)
    axes.legend()
    return Plot("lengths", "Lengths of the labelled texts.", data, figure)


def corpus(study: Study) -> Table:
    counts = pd.DataFrame(study.records(NOTEBOOK)["corpus"].results["sources"]).T
    counts.loc["all"] = counts.sum()
    data = counts.rename(columns=str.capitalize).rename_axis("Source").reset_index()
    return Table("corpus", "Documents read, dropped for each reason, and kept, with the words kept.", data)
