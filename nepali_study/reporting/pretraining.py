"""The exhibits of `03_feasibility` and `04_pretraining`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from nepali_study.records import Record
from nepali_study.reporting import style
from nepali_study.reporting.exhibits import (
    PUBLISHED,
    Plot,
    Table,
    beside_paper,
    group,
    span,
    with_published,
)
from nepali_study.study import Study

RACES, PRETRAINING = "03_feasibility", "04_pretraining"
_APPENDIX = {"deberta": "A1", "distilbert": "A2"}


def _common(name: str, record: Record) -> dict[str, Any]:
    model = record.parameters["model"]
    return {
        "Model": name,
        "Size": f"{model['layers']} × {model['hidden']}",
        "Batch": record.parameters["recipe"]["batch_size"],
    }


def scale(study: Study) -> str:
    """How far our models are from the paper's, in a sentence."""
    if not beside_paper(study.params):
        return ""
    models = {name: study.params.models[name] for name in style.studied(study.params)}
    sizes = ", ".join(f"{name} {model.layers} × {model.hidden}" for name, model in models.items())
    return (
        f" Layers × width here: {sizes}. The published models are 6 × 768 (DistilBERT) and 12 × 768, "
        "and the paper pretrained its own on nearly 3 billion tokens, on a GPU."
    )


def table3(study: Study) -> Table:
    rows = []
    for name, record in study.records(RACES).items():
        race, model = name.split("/")
        last = record.results["curve"][-1]
        costs = {"Minutes": last["seconds"] / 60, "Samples": last["samples"], "Tokens": last["tokens"]}
        rows.append(
            {"Race": race}
            | _common(model, record)
            | {"Masked": last["mask_rate"], "Threshold": record.parameters["threshold"]}
            | {"Outcome": "reached" if record.results["reached"] else "not reached"}
            | costs
            | {"Dev loss": last["dev_loss"]}
        )
    caption = (
        "Table 3. What each model spent until its dev loss reached the threshold, or until its budget ended. "
        "One seed; minutes leave out evaluation."
    )
    specs = {"Masked": ".0%", "Threshold": ".2f", "Minutes": ".2f", "Dev loss": ".2f"}
    return Table("table3_feasibility", caption + scale(study), with_published(study, rows, "table3"), specs)


def figure1(study: Study) -> Plot:
    runs = {tuple(name.split("/")): record for name, record in study.records(RACES).items()}
    data = pd.concat(pd.DataFrame(r.results["curve"]).assign(race=a, model=b) for (a, b), r in runs.items())
    races = list(data.race.unique())
    measures = {"seconds": "Seconds of training", "samples": "Samples", "tokens": "Tokens"}
    figure, grid = style.panels(len(races), 3, style.PAGE, 0.6 + 1.5 * len(races), sharey=True)
    for race, row in zip(races, grid, strict=True):
        for axes, (measure, label) in zip(row, measures.items(), strict=True):
            for model, curve in data[data.race == race].groupby("model", sort=False):
                look = style.line(study.params, str(model)) | {"markevery": [-1]}
                axes.plot(curve[measure], curve.dev_loss, label=model, **look)
            axes.axhline(study.params.feasibility.threshold, color="black", linewidth=0.6, label="threshold")
            axes.set(xlabel=label * (race == races[-1]))
            if measure != "seconds":
                style.plain_numbers(axes.xaxis)
        row[0].set(ylabel=f"Dev loss, race “{race}”")
    entries = {entry.get_label(): entry for axes in grid.flat for entry in axes.lines}
    figure.legend(handles=list(entries.values()), loc="outside lower center", ncols=4)
    caption = "Figure 1. Loss on dev text with fixed masks, by time, samples and tokens."
    return Plot("figure1_feasibility", caption, data, figure)


def table4(study: Study) -> Table:
    rows = []
    for name, record in group(study, PRETRAINING, "train/").items():
        last, (easier, harder) = record.results["curve"][-1], record.results["final"]
        rows.append(
            _common(name, record)
            | {"Tokens": last["tokens"], "Train loss": last["train_loss"]}
            | {"Perplexity at 15%": math.exp(easier["loss"]), "Perplexity at 20%": math.exp(harder["loss"])}
            | {"95% interval": span(np.exp(harder["interval"]), ".1f")}
            | {"Frequencies alone": math.exp(harder["frequency_loss"])}
        )
    caption = (
        "Table 4. Perplexity on dev text with fixed masks. The interval and the perplexity of guessing from "
        "token frequencies alone are for 20% masking. Perplexities of different tokenizers do not compare."
    )
    specs = dict.fromkeys(["Perplexity at 15%", "Perplexity at 20%", "Frequencies alone"], ",.1f")
    data = with_published(study, rows, "table4")
    return Table("table4_pretraining", caption + scale(study), data, specs | {"Train loss": ".2f"})


def curves(study: Study) -> list[Plot]:
    """The paper's appendix: a figure for each model."""
    plots = []
    for name, record in group(study, PRETRAINING, "train/").items():
        data = pd.DataFrame(record.results["curve"])
        published = PUBLISHED["perplexity"].get(name) if beside_paper(study.params) else None
        figure, [row] = style.panels(1, 3 if published else 2, style.PAGE, 2)
        colour = style.line(study.params, name)["color"]
        row[0].plot(data.tokens, data.train_loss, "--", color=colour, label="train")
        row[0].plot(data.tokens, data.dev_loss, color=colour, label="dev")
        row[0].axhline(record.results["frequency_loss"], color=style.GREY, linestyle=":", label="frequencies")
        row[0].set(xlabel="Tokens", ylabel="Loss", title=name)
        row[0].legend()
        row[1].plot(data.tokens, np.exp(data.dev_loss), "o-", color=colour)
        row[1].set(xlabel="Tokens", ylabel="Dev perplexity", title=name, ylim=0)
        for axes in row[:2]:
            style.plain_numbers(axes.xaxis)
        if published:
            row[2].plot(range(1, len(published) + 1), published, "o-", color=style.GREY)
            row[2].set(xlabel="Epoch", ylabel="Perplexity", title=f"{name}-base, published", ylim=0)
        rates = ", ".join(f"{rate:.0%}" for rate in record.parameters["recipe"]["mask_rates"])
        number = _APPENDIX.get(name, "A")
        caption = f"Figure {number}. Pretraining {name}, with {rates} of tokens masked in equal phases."
        plots.append(Plot(f"figure{number}_{name}", caption, data, figure))
    return plots


def fill_mask(study: Study) -> Table:
    rows = [
        [prompt, name, ", ".join(f"{token} ({chance:.0%})" for token, chance in guesses)]
        for name, record in group(study, PRETRAINING, "fill-mask/").items()
        for prompt, guesses in record.results["guesses"].items()
    ]
    data = pd.DataFrame(rows, columns=["Prompt", "Model", "Guesses"]).sort_values("Prompt", kind="stable")
    return Table("fill_mask", "Each model's likeliest tokens for the mask.", data)
