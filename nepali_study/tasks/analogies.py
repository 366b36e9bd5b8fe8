"""Word analogies as a choice among four words for a masked place."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from nepali_study.data.files import File
from nepali_study.data.records import Column, read_records
from nepali_study.data.text import normalise
from nepali_study.errors import StudyError
from nepali_study.evaluation import statistics
from nepali_study.jobs import Job
from nepali_study.storage import Artifact
from nepali_study.tasks import vectors
from nepali_study.tokenization import saving
from nepali_study.training import batches, device, models, stepping
from nepali_study.training.shortcuts import IGNORE

COLUMNS = ["category", "word", "answer", "other"]
EXAMPLES = 4  # each row is asked with this many others as its example


class Question(NamedTuple):
    category: str
    row: int
    a: str
    b: str
    c: str
    options: list[str]  # the answer, a wrong form of its word, and both forms of a word not in the prompt


def questions(source: Artifact) -> list[Question]:
    records = read_records(File(source.path, source.path.name), [Column(name, name) for name in COLUMNS])
    table = pd.DataFrame(
        [[normalise(str(cell or "")) for cell in cells] for _, cells in records], columns=COLUMNS
    )
    if table.empty or (table == "").any(axis=None) or table.category.value_counts().min() < EXAMPLES + 2:
        raise StudyError(f"{source.name} needs every cell filled, and {EXAMPLES + 2} rows in each category.")
    found = []
    for category, group in table.groupby("category", sort=False):
        rows = group.reset_index().to_dict("records")
        for place, row in enumerate(rows):
            for step in range(1, EXAMPLES + 1):
                example, third = rows[place - step], rows[place - step - 1]
                options = [row["answer"], row["other"], third["answer"], third["other"]]
                found.append(
                    Question(
                        str(category), row["index"], example["word"], example["answer"], row["word"], options
                    )
                )
    return found


def _scored(asked: list[Question], scores: np.ndarray) -> dict[str, Any]:
    """A tie is wrong. A row's questions share their answer, so the interval resamples rows."""
    table = pd.DataFrame(asked).assign(right=scores[:, 0] > scores[:, 1:].max(1))
    rows = table.groupby("row").right
    interval = statistics.ratio_interval(rows.sum().to_numpy(), rows.size().to_numpy())
    test = [{"measure": "accuracy", "score": table.right.mean(), "interval": interval}]
    return {
        "questions": len(asked),
        "test": test,
        "categories": table.groupby("category").right.mean().to_dict(),
    }


def ask_vectors(job: Job, source: Artifact, encoder: Artifact) -> dict[str, Any]:
    """The option nearest to b - a + c."""
    table, asked = vectors.load(encoder), questions(source)

    def unit(words: list[str]) -> np.ndarray:
        return np.array([table.get_vector(word, norm=True) for word in words])

    return _scored(asked, np.array([unit(q.options) @ ([-1, 1, 1] @ unit([q.a, q.b, q.c])) for q in asked]))


def log_probabilities(model: Any, tokenizer: Any, prompts: list[tuple[str, str, str]]) -> np.ndarray:
    """Of each middle word between its two sides: piece by piece, each with the earlier ones filled in."""
    wanted = defaultdict(list)  # options that start alike share a forward pass
    for number, parts in enumerate(prompts):
        before, word, after = tokenizer([part.strip() for part in parts], add_special_tokens=False).input_ids
        for place, piece in enumerate(word):
            start, masks = (
                [tokenizer.cls_token_id, *before, *word[:place]],
                [tokenizer.mask_token_id] * (len(word) - place),
            )
            wanted[(*start, *masks, *after, tokenizer.sep_token_id), len(start)].append((number, piece))
    inputs, totals = list(wanted), np.zeros(len(prompts))
    for rows in batches.by_length(np.array([len(ids) for ids, _ in inputs])):
        ids = batches.padded(
            [torch.tensor(inputs[row][0]) for row in rows], -1, models.window(model, tokenizer)
        )
        labels = torch.full_like(ids, IGNORE)
        labels[range(len(rows)), [inputs[row][1] for row in rows]] = 0
        batch = {
            "input_ids": ids.where(ids >= 0, tokenizer.pad_token_id),
            "attention_mask": (ids >= 0).long(),
        }
        for row, logits in zip(
            rows, stepping.predict(model, batch | {"labels": labels})[0].log_softmax(-1), strict=True
        ):
            for number, piece in wanted[inputs[row]]:
                totals[number] += logits[piece].item()
    return totals


def ask_encoder(job: Job, source: Artifact, encoder: Artifact, template: str) -> dict[str, Any]:
    """The option that the analogy makes likeliest, against the same sentence with its three words masked.

    Without that comparison, the shortest and commonest option would win.
    """
    model, asked = models.load_masked_lm(encoder.path).to(device.choose(job.run.device)), questions(source)
    tokenizer, (before, after) = saving.load(encoder.path), template.split("{d}")
    blank = before.format_map(dict.fromkeys("abc", tokenizer.mask_token))
    prompts = [(before.format_map(q._asdict()), option, after) for q in asked for option in q.options]
    told = log_probabilities(model, tokenizer, prompts)
    untold = log_probabilities(model, tokenizer, [(blank, option, after) for _, option, _ in prompts])
    return _scored(asked, (told - untold).reshape(len(asked), -1))
