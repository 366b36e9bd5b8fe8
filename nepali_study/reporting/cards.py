"""A model card for every model that a notebook keeps, made from the run records."""

from typing import Any

import pandas as pd
import yaml

from nepali_study.data.sources import CATALOGUE
from nepali_study.project import NEEDS
from nepali_study.records import Record
from nepali_study.reporting.exhibits import Table, ancestry, is_demo, scored
from nepali_study.reporting.formats import markdown_text, to_markdown
from nepali_study.reporting.report import DEMO
from nepali_study.study import CARD, Study

_LIMITS = (
    "It knows only the text above, with that text's topics, period and biases, and can repeat names or "
    "phrases from it. The scores come from one seed, and their intervals cover only the luck of the sample. "
    "They say little about text of another kind."
)


def _table(rows: list[dict[str, Any]], caption: str, formats: dict[str, str] | None = None) -> str:
    return to_markdown(Table("", caption, pd.DataFrame(rows), formats or {}))


def _procedure(steps: list[Record]) -> str:
    parts = []
    for step in steps:
        settings = {
            k: v for k, v in step.parameters.items() if k not in ("articles", "tokens", "tokenizer", "words")
        }
        listed = yaml.safe_dump(settings, sort_keys=False, default_flow_style=None, allow_unicode=True)
        machine = step.hardware
        parts.append(
            f"`{step.job}` with seed {step.seed}, on {machine.get('device', 'cpu')} "
            f"({machine['processor']}), in {step.seconds / 60:.1f} "
            f"minutes:\n\n```yaml\n{listed}```\n"
        )
    return "\n".join(parts)


def _scores(record: Record, steps: list[Record], readers: list[Record]) -> str:
    if record.job == "finetune":
        name = f"/{record.name}"
        rows = [
            scored(each.results["models"][model])
            for each in readers
            if each.job == "score"
            for model, made_by in each.parameters["classifiers"].items()
            if made_by.endswith(name)
        ]
        return _table(rows[:1], "On the test split.", {"Accuracy": ".1%", "Macro-F1": ".2f"})
    losses = [("dev", each) for step in steps[::-1] for each in step.results.get("final", [])][:2]
    losses += (
        [("test", record.results | {"loss": record.results["test_loss"]})] if record.job == "release" else []
    )
    rows = [
        {"Split": split, "Masked": each["mask_rate"], "Loss": each["loss"]}
        | dict(zip(["Low", "High"], each["interval"], strict=True))
        for split, each in losses
    ]
    specs = {"Masked": ".0%"} | dict.fromkeys(["Loss", "Low", "High"], ".2f")
    text = _table(rows, "The masked-token loss in nats, with its 95% interval.", specs)
    guesses = [
        {"Prompt": prompt, "Best guesses": ", ".join(f"{word.strip()} ({p:.2f})" for word, p in best)}
        for each in readers
        for prompt, best in each.results.get("guesses", {}).items()
    ]
    return f"{text}\n## Examples\n\n{_table(guesses, 'From a stock fill-mask pipeline, with probabilities.')}"


def card(study: Study, records: dict[str, Record], name: str) -> str:
    record, earlier, data = records[name], ancestry(records, name), study.params.data
    steps = [each for each in earlier.values() if each.job in ("convert", "pretrain", "finetune")]
    steps.sort(key=lambda step: len(ancestry(records, next(key for key in earlier if earlier[key] is step))))
    readers = [each for each in records.values() if name in each.inputs]
    outside = sorted({source for each in earlier.values() for source in each.inputs} - records.keys())
    terms = [{"Source": s, "Terms": CATALOGUE.get(s, {}).get("terms", "see the source")} for s in outside]
    task = "text-classification" if record.job == "finetune" else "fill-mask"
    weights = steps[-1].results["weights"]
    return "\n".join(
        [
            f"---\nlibrary_name: transformers\npipeline_tag: {task}\n---\n",
            f"# A {markdown_text(data.language)} {'classifier' if record.job == 'finetune' else 'encoder'}\n",
            *[f"{DEMO}\n"] * is_demo(study.params),
            f"It has {weights / 1e6:.1f}M weights, and comes from nepali-study's `{study.notebook}`.\n",
            "## Use\n\n```python\nfrom transformers import pipeline\n",
            f'model = pipeline("{task}", "path/to/this/folder")\n```\n',
            "## Data\n\n"
            + _table(
                terms,
                "What the model and its tokenizer were made from, with the terms of each.",
            ),
            f"## Procedure\n\n{_procedure(steps)}",
            f"## Scores\n\n{_scores(record, steps, readers)}",
            f"## Limits\n\n{_LIMITS}\n",
        ]
    )


def write_cards(study: Study) -> None:
    books = [*filter(study.has, NEEDS[study.notebook]), study.notebook]
    records = {f"{book}/{name}": record for book in books for name, record in study.records(book).items()}
    for name, record in study.records(study.notebook).items():
        if record.kept and record.job in ("pretrain", "release", "finetune"):
            study.write(f"{record.kept}/{CARD}", card(study, records, f"{study.notebook}/{name}").encode())
