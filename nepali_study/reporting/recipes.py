"""The exhibits of `06_recipes`."""

from typing import Any

import numpy as np
import pandas as pd

from nepali_study.evaluation.selection import best_run
from nepali_study.evaluation.statistics import accuracy_interval
from nepali_study.reporting import style
from nepali_study.reporting.exhibits import Plot, Table, group, span
from nepali_study.study import Study

NOTEBOOK = "06_recipes"


def _lossy(study: Study, name: str) -> bool:
    """A tokenizer that drops characters predicts an easier text, so its bits compare with no other's."""
    kind = study.params.tokenizers.stand_ins.get(study.params.recipes.entries[name].tokenizer or "")
    return bool(kind and kind.strip_accents)


def verdict(gain: list[float] | None) -> str:
    """What an interval of a gain says."""
    return "" if gain is None else "better" if min(gain) > 0 else "worse" if max(gain) < 0 else "undecided"


def race(study: Study) -> Table:
    rows, bits = [], group(study, NOTEBOOK, "bits/")
    texts = sum(n["dev"] for n in study.records("01_data")["articles"].results["classes"].values())
    for name, record in group(study, NOTEBOOK, "train/").items():
        last, model = record.results["curve"][-1], record.parameters["model"]
        accuracy = best_run(group(study, NOTEBOOK, f"classify/{name}/").values()).results["chosen"][
            "dev_accuracy"
        ]
        interval = accuracy_interval(np.arange(texts) < round(accuracy * texts))
        row: dict[str, Any] = {
            "Recipe": name,
            "Model": f"{model['architecture']} {model['layers']} × {model['hidden']}",
        }
        row |= {"Tokens": last["tokens"], "Passes": record.results["epochs"], "TFLOP": last["tflop"]}
        row |= {"Bits per character": None, "Bits interval": None}
        if not _lossy(study, name):
            row["Bits per character"] = bits[name].results["bits_per_character"]
            row["Bits interval"] = span(bits[name].results["interval"], ".3f")
        rows.append(row | {"Dev accuracy": accuracy, "95% interval": span(interval, ".1f", 100)})
    caption = (
        "Recipes at equal compute, on dev text. Bits per character are those of the same masked words "
        "(lower is better), and are left out for a tokenizer that drops characters. Accuracy is after "
        f"fine-tuning on the first {study.params.recipes.words} words. One seed."
    )
    specs = {"Passes": ".2f", "TFLOP": ".3g", "Bits per character": ".3f", "Dev accuracy": ".1%"}
    return Table("recipes", caption, pd.DataFrame(rows), specs)


def paired(study: Study) -> list[dict[str, Any]]:
    rows = []
    for name, record in group(study, NOTEBOOK, "compare/").items():
        entry, found = study.params.recipes.entries[name], record.results
        fair = not (_lossy(study, name) or _lossy(study, str(entry.against)))
        rows.append(
            {"Claim": entry.claim, "Recipe": name, "Against": entry.against}
            | {"Bits": found["bits_per_character"] if fair else None}
            | {"Bits interval": " to ".join(f"{end:.3f}" for end in found["bits_interval"]) if fair else None}
            | {"By bits": verdict([-end for end in found["bits_interval"]] if fair else None)}
            | {"Accuracy points": 100 * found["accuracy"]}
            | {"Points interval": " to ".join(f"{100 * end:.1f}" for end in found["accuracy_interval"])}
            | {"By accuracy": verdict(found["accuracy_interval"])}
        )
    return rows


def differences(study: Study) -> list[Table]:
    """What each ingredient is worth, and the tests of the paper's claims."""
    method = (
        "Each recipe minus the one that it is set against, with paired 95% bootstrap intervals over dev "
        "texts. They are not corrected for their number, and do not cover the luck of the seed."
    )
    specs, tables, found = {"Bits": "+.3f", "Accuracy points": "+.1f"}, [], paired(study)
    if rows := [row for row in found if not row["Claim"]]:
        tables.append(Table("ingredients", method, pd.DataFrame(rows).drop(columns="Claim"), specs))
    if rows := [row for row in found if row["Claim"]]:
        caption = f"A claim holds where the recipe that goes without is worse. {method}"
        tables.append(Table("claims", caption, pd.DataFrame(rows), specs))
    return tables


def ranking(study: Study) -> Plot:
    data = (
        race(study).data[["Recipe", "Bits per character", "Dev accuracy"]].sort_values("Bits per character")
    )
    figure, [row] = style.panels(1, 2, style.PAGE, 0.8 + 0.17 * len(data), sharey=True)
    for axes, (column, spec) in zip(
        row, [("Bits per character", ".3f"), ("Dev accuracy", ".1%")], strict=True
    ):
        axes.plot(data[column].astype(float), range(len(data)), "o", markersize=4)
        for place, value in enumerate(data[column]):
            if pd.notna(value):
                offset = {"xytext": (4, -2), "textcoords": "offset points"}
                axes.annotate(format(value, spec), (value, place), size=6, **offset)
        axes.margins(x=0.2)
        axes.set(xlabel=column)
    row[1].xaxis.set_major_formatter("{x:.0%}")
    row[0].set(yticks=range(len(data)), yticklabels=data.Recipe, ylim=(len(data) - 0.5, -0.5))
    caption = "Recipes at equal compute. Fewer bits are better. The table gives the intervals."
    return Plot("recipes", caption, data, figure)
