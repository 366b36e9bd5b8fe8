"""The exhibits of `09_languages`."""

import math
from typing import Any

import pandas as pd

from nepali_study.params import Languages
from nepali_study.reporting import style
from nepali_study.reporting.exhibits import PUBLISHED, Plot, Table, group
from nepali_study.reporting.tasks import SPECS, cut, measured
from nepali_study.study import Study

NOTEBOOK = "09_languages"
Row = dict[Any, Any]


def _settings(study: Study) -> Languages:
    assert study.params.languages
    return study.params.languages


def results(study: Study) -> Table:
    rows = []
    for name, record in group(study, NOTEBOOK, "score/").items():
        language, script, dataset, model = name.split("/")
        source = _settings(study).entries[language].datasets[dataset]
        theirs = PUBLISHED["languages"].get(f"{source.path}/{source.task}/{script}", {})
        rows.append(
            {"language": language, "task": source.task, "dataset": dataset, "script": script, "model": model}
            | {"cut": cut(record), **measured(record.results["test"][0])}
            | {"published": theirs.get(model.removesuffix("-whole"), math.nan)}
        )
    caption = (
        "Every result on the languages' test splits, with the ends of its 95% interval. One seed. The "
        "published scores are Muller et al.'s, with the whole of mBERT and far more raw text."
    )
    return Table("languages", caption, pd.DataFrame(rows), SPECS, shown=False)


def _beats(first: Row, second: Row) -> bool | None:
    """None where the intervals overlap."""
    return True if first["low"] > second["high"] else False if first["high"] < second["low"] else None


def difficulty(baseline: Row, multilingual: Row, adapted: Row) -> str:
    """Muller et al.'s rule: does the model beat the baseline at once, after adaptation, or never?"""
    direct, later = _beats(multilingual, baseline), _beats(adapted, baseline)
    if direct:
        return "easy"
    return "undecided" if None in (direct, later) else "intermediate" if later else "hard"


def overview(study: Study) -> Table:
    rows, found = [], results(study).data
    for (language, dataset, script), each in found.groupby(["language", "dataset", "script"], sort=False):
        models = each.set_index("model").to_dict("index")
        kind = difficulty(*(models[name] for name in ("baseline", "multilingual", "adapted")))
        row = {
            "Data set": dataset,
            "Script": script,
            "Class": "control" if _settings(study).entries[str(language)].seen else kind,
        }
        rows.append(
            row
            | {
                name: f"{100 * m['score']:.1f} ±{50 * (m['high'] - m['low']):.1f}"
                for name, m in models.items()
            }
        )
    settings = _settings(study)
    layers = (
        f", cut to its first {settings.multilingual.layers} layers" if settings.multilingual.layers else ""
    )
    caption = (
        "Test scores in percent, with half the width of the 95% interval. The baseline is a BiLSTM over "
        "fastText, a stand-in for UDPipe. The multilingual model is "
        f"{settings.multilingual.encoder}{layers}, and the class holds for that model. Adapted models first "
        "went on with masked language modelling in the language."
    )
    return Table("languages_by_model", caption, pd.DataFrame(rows))


def text(study: Study) -> Table:
    rows = []
    for name, record in group(study, NOTEBOOK, "corpus/").items():
        runs = [
            study.records(NOTEBOOK)[f"encoder/{name}/own/{kind}"].results for kind in ("scratch", "adapted")
        ]
        tokens = dict(
            zip(
                ["Tokens from scratch", "Tokens of adaptation"],
                (r["curve"][-1]["tokens"] for r in runs),
                strict=True,
            )
        )
        rows.append({"Language": name, "Words of raw text": record.results["words"], **tokens})
    caption = "Each language's raw text, with its training sentences, and its training in its own script."
    return Table("language_text", caption, pd.DataFrame(rows))


def changes(study: Study) -> list[str]:
    """What transliteration does to the multilingual model, and whether the study's encoder helps."""
    found, said = results(study).data, []
    words = {True: "better", False: "worse", None: "undecided"}
    for dataset, each in found.groupby("dataset", sort=False):
        rows = each.set_index(["model", "script"]).to_dict("index")
        pairs = {
            f"{model} in Latin script against its own": ((model, "latin"), (model, "own"))
            for model in ("multilingual", "multilingual-whole")
        }
        pairs["the study's encoder, adapted, against a model from scratch"] = (
            ("ours-adapted", "own"),
            ("scratch", "own"),
        )
        parts = [
            f"{label}: {rows[new]['score']:.1%} and {rows[old]['score']:.1%}, "
            f"{words[_beats(rows[new], rows[old])]}"
            for label, (new, old) in pairs.items()
            if new in rows and old in rows
        ]
        said += [f"On {dataset}, {'; '.join(parts)}."] * bool(parts)
    return said


def check(study: Study) -> list[Table]:
    found = results(study).data.dropna(subset="published")[
        ["dataset", "script", "model", "cut", "score", "low", "high", "published"]
    ]
    caption = "Our scores beside Muller et al.'s. Only a model that is not cut down repeats their experiment."
    return [Table("languages_published", caption, found, SPECS)] if len(found) else []


def scripts(study: Study) -> Plot:
    data = results(study).data.drop(columns="published")
    names, datasets = list(data.model.unique()), list(data.dataset.unique())
    columns = min(len(datasets), 3)
    rows = math.ceil(len(datasets) / columns)
    figure, grid = style.panels(
        rows, columns, style.PAGE, 0.4 + rows * (0.6 + 0.17 * len(names)), sharey=True
    )
    for axes, dataset in zip(grid.flat, datasets, strict=False):
        for number, script in enumerate(["own", "latin"]):
            each = data[(data.dataset == dataset) & (data.script == script)]
            places, errors = (
                each.model.map(names.index) + 0.3 * number - 0.15,
                [each.score - each.low, each.high - each.score],
            )
            look = {"fmt": "os"[number], "markerfacecolor": [None, "white"][number], "linewidth": 0.8}
            axes.errorbar(
                each.score, places, xerr=[e.clip(lower=0) for e in errors], label=f"{script} script", **look
            )
        axes.set(title=dataset, yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5))
        axes.xaxis.set_major_formatter("{x:.0%}")
    for axes in grid.flat[len(datasets) :]:
        axes.remove()
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Plot(
        "languages",
        "Test scores in each language's own script and in Latin, with 95% intervals.",
        data,
        figure,
    )


def exhibits(study: Study) -> list[Table | Plot]:
    return [text(study), overview(study), results(study), scripts(study), *check(study)]
