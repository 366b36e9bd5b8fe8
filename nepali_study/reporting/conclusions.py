"""The paper's claims beside our evidence, and where each of its tables and figures is."""

from collections.abc import Iterator

import pandas as pd

from nepali_study.reporting import adaptation, classification, pretraining, recipes, tokenizers
from nepali_study.reporting.exhibits import Table, group
from nepali_study.study import Study

CONFIRMED, CONTRADICTED, OPEN = "confirmed", "contradicted", "not decidable"
Claims = Iterator[tuple[str, str, str]]  # the claim, its verdict and the evidence
_INDEX = [
    ("Table 1", "tables/table1_vowel_signs", tokenizers.NOTEBOOK),
    ("Table 2", "tables/table2_tokens", tokenizers.NOTEBOOK),
    ("Table 3", "tables/table3_feasibility", pretraining.RACES),
    ("Table 4", "tables/table4_pretraining", pretraining.PRETRAINING),
    ("Table 5", "tables/table5_classification", classification.NOTEBOOK),
    ("Figure 1", "figures/figure1_feasibility", pretraining.RACES),
    ("Figure 2", "figures/figure2_classification", classification.NOTEBOOK),
    ("Figure A1", "figures/figureA1_deberta", pretraining.PRETRAINING),
    ("Figure A2", "figures/figureA2_distilbert", pretraining.PRETRAINING),
]


def index(study: Study) -> Table:
    rows = [row for row in _INDEX if row[1] in study.floats]
    data = pd.DataFrame(rows, columns=["In the paper", "Our file", "Notebook"])
    return Table("index", "Where each table and figure of the paper is.", data)


def _verdict(holds: bool, decided: bool) -> str:
    return OPEN if not decided else CONFIRMED if holds else CONTRADICTED


def _tokens(study: Study) -> Claims:
    measured = group(study, tokenizers.NOTEBOOK, "measure/stand-in/")
    for name in [name for name, kind in study.params.tokenizers.stand_ins.items() if kind.strip_accents][:1]:
        found = measured[name].results
        evidence = f"It alters {found['words_altered']:.0%} of the test words, "
        evidence += f"and merges {found['distinct_words_merged']:,} distinct ones."
        yield (
            "BERT's accent stripping makes different words the same",
            _verdict(found["distinct_words_merged"] > 0, True),
            evidence,
        )


def _pretraining(study: Study) -> Claims:
    race = {name: record.results for name, record in group(study, pretraining.RACES, "paper/").items()}
    seconds = {name: found["curve"][-1]["seconds"] for name, found in race.items() if found["reached"]}
    if "deberta" in race and len(race) > 1:
        rival = min((each for name, each in seconds.items() if name != "deberta"), default=float("inf"))
        ratio = seconds.get("deberta", float("inf")) / rival
        times = (f"{name} {f'{seconds[name]:.0f} s' if name in seconds else 'never'}" for name in race)
        evidence = f"{', '.join(times)}. In one run, a gap under a quarter decides nothing."
        yield "DeBERTa reaches a given loss soonest", _verdict(ratio < 1, abs(ratio - 1) > 0.25), evidence
    runs = group(study, pretraining.PRETRAINING, "train/")
    if {"deberta", "distilbert"} <= runs.keys():
        first, other = (runs[name].results["final"][-1] for name in ("deberta", "distilbert"))
        apart = first["interval"][1] < other["interval"][0] or other["interval"][1] < first["interval"][0]
        evidence = f"Dev losses of {first['loss']:.2f} and {other['loss']:.2f} after equal tokens."
        yield (
            "DeBERTa predicts text better than DistilBERT",
            _verdict(first["loss"] < other["loss"], apart),
            evidence,
        )


def _duel(study: Study, notebook: str, claim: str, first: str, other: str) -> Claims:
    scores = study.records(notebook)["scores"].results
    for pair in scores["pairs"]:
        if {pair["first"], pair["second"]} == {first, other}:
            ours, theirs = (scores["models"][name]["accuracy"] for name in (first, other))
            evidence = f"{first} {ours:.1%}, {other} {theirs:.1%}; corrected p = {pair['p_holm']:.2g}."
            yield claim, _verdict(ours > theirs, pair["p_holm"] < 0.05), evidence


def _classification(study: Study) -> Claims:
    yield from _duel(
        study, classification.NOTEBOOK, "DeBERTa classifies better than DistilBERT", "deberta", "distilbert"
    )
    if study.has(adaptation.NOTEBOOK) and study.params.adaptation:
        for claim, (first, other) in study.params.adaptation.claims.items():
            yield from _duel(study, adaptation.NOTEBOOK, claim, first, other)
    if "deberta" in study.params.classification.models and (model := study.params.models.get("deberta")):
        runs = group(study, classification.NOTEBOOK, "train/deberta/").values()
        dev = {
            run.parameters["setting"]["learning_rate"]: run.results["chosen"]["dev_accuracy"] for run in runs
        }
        theirs, full_size = {2e-5, 3e-5}, model.hidden >= 768
        evidence = f"DeBERTa on dev: {', '.join(f'{score:.1%} at {rate:g}' for rate, score in dev.items())}."
        evidence += " The best rate depends on a model's size, and ours is smaller." * (not full_size)
        verdict = _verdict(max(dev, key=dev.__getitem__) in theirs, full_size and bool(dev.keys() - theirs))
        yield "A fine-tuning rate of 2e-5 or 3e-5 is best", verdict, evidence


def _recipes(study: Study) -> Claims:
    for row in recipes.paired(study) if study.has(recipes.NOTEBOOK) else []:
        if row["Claim"]:
            found = {row["By bits"], row["By accuracy"]} & {"better", "worse"}
            bits = f"bits per character change by {row['Bits interval']}, and " if row["By bits"] else ""
            evidence = (
                f"Without it, {bits}dev accuracy changes by {row['Points interval']} points (95% intervals)."
            )
            yield row["Claim"], _verdict(found == {"worse"}, len(found) == 1), evidence


def claims(study: Study) -> Table:
    rows = [*_tokens(study), *_pretraining(study), *_classification(study), *_recipes(study)]
    caption = "The paper's claims, judged at this run's scale." + pretraining.scale(study)
    return Table("paper_claims", caption, pd.DataFrame(rows, columns=["Claim", "Verdict", "Evidence"]))
