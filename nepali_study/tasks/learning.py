"""Training a model for one task. The tasks share the loop, and differ in a head and a measure."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import torch

from nepali_study import storage
from nepali_study.data import articles as labelled
from nepali_study.jobs import Job
from nepali_study.params import WINDOW, WORD_BASELINES, Learner, Setting
from nepali_study.records import Record
from nepali_study.storage import Artifact
from nepali_study.tasks import measures, vectors, word_models
from nepali_study.tasks.sentences import WHOLE_TEXT
from nepali_study.tokenization import saving
from nepali_study.training import batches, loop, models, shortcuts, stepping
from nepali_study.training.shortcuts import IGNORE

CHUNK = 128  # words; a longer record is tagged in parts, and a longer text is classified by its first
_EVALUATIONS = 3  # on dev, in the second half of training


def fitted(pieces: list[list[int]], room: int) -> list[list[int]]:
    """Every word, with the longest ones cut until all fit."""
    most = max(map(len, pieces))
    while most > 1 and sum(min(len(each), most) for each in pieces) > room:
        most = min(most, room) - 1
    return [each[:most] for each in pieces]


class Examples:
    """One split, tokenized. `ends` are the ids around a sentence, and the padding id."""

    def __init__(
        self,
        table: pd.DataFrame,
        task: str,
        classes: list[str],
        pieces: dict[str, list[int]],
        ends: tuple[int, int, int],
        window: int,
    ) -> None:
        self.table, self.task, self.classes, self.window = table, task, classes, window
        start, end, pad = ends
        self.fillers = {"input_ids": pad, "attention_mask": 0, "owners": -1, "labels": IGNORE}
        self.fillers |= {"arcs": IGNORE} if task == "parsing" else {}
        number = {name: place for place, name in enumerate(classes)}
        self.rows: list[dict[str, torch.Tensor]] = []
        self.sentences = []
        for sentence, (words, tags, heads) in enumerate(
            zip(table.words, table.tags, table.heads, strict=True)
        ):
            size = len(words) if task == "parsing" else min(CHUNK, window - 2)
            for at in range(0, 1 if task in WHOLE_TEXT else len(words), size):
                ids = fitted([pieces[word] for word in words[at : at + size]], window - 2)
                owners = [1 if task in WHOLE_TEXT else n for n, each in enumerate(ids, 1) for _ in each]
                row = {"input_ids": [start, *chain(*ids), end], "owners": [0, *owners, -1]}
                row |= {
                    "labels": [number.get(tag, IGNORE) for tag in tags[at : at + size]],
                    "arcs": list(heads),
                }
                row["attention_mask"] = [1] * len(row["input_ids"])
                self.rows.append({key: torch.tensor(row[key]) for key in self.fillers})
                self.sentences.append(sentence)
        self.lengths = np.array([len(row["input_ids"]) for row in self.rows])

    def batch(self, rows: np.ndarray) -> shortcuts.Batch:
        return {
            key: batches.padded([self.rows[row][key] for row in rows], filler, self.window)
            for key, filler in self.fillers.items()
        }

    def predict(self, model: word_models.WordModel) -> tuple[list[list[str]], list[list[int]]]:
        """Each sentence's tags and heads."""
        found: dict[int, tuple[list[int], ...]] = {}
        for rows in batches.by_length(self.lengths):
            with stepping.evaluating(model.device):
                guessed = model.predict(
                    **{key: each.to(model.device) for key, each in self.batch(rows).items()}
                )
            found |= dict(zip(rows, zip(*(each.tolist() for each in guessed), strict=True), strict=True))
        tags: list[list[str]] = [[] for _ in range(len(self.table))]
        heads: list[list[int]] = [[] for _ in tags]
        for row, sentence in enumerate(self.sentences):
            count = len(self.rows[row]["labels"])
            tags[sentence] += [self.classes[number] for number in found[row][0][:count]]
            heads[sentence] += found[row][1][:count]
        return tags, heads


def _body(
    encoder: Artifact, words: list[str], layers: int | None, baseline: str | None, seed: int
) -> tuple[Any, dict[str, list[int]], tuple[int, int, int], int]:
    """The model under the head, each word's ids, the ids for start, end and padding, and the window."""
    torch.manual_seed(seed)
    if baseline:
        table = vectors.load(encoder)[words]
        body = word_models.BiLstm(table, words) if baseline == "bilstm" else word_models.Fixed(table)
        return body, {word: [number] for number, word in enumerate(words, 2)}, (1, 1, 0), WINDOW
    model, tokenizer = (
        models.load_classifier(encoder.path, ["", " "], layers, True, seed),
        saving.load(encoder.path),
    )
    ids = tokenizer(words, add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids
    pieces = {word: each or [tokenizer.unk_token_id] for word, each in zip(words, ids, strict=True)}
    ends = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
    return model.base_model, pieces, ends, models.window(model, tokenizer)


def arguments(
    learner: Learner, find: Callable[[str], Artifact], fasttext: Artifact | None = None
) -> dict[str, Any]:
    """What `tune` needs to know of a model in the parameters."""
    baseline = learner.encoder if learner.encoder in WORD_BASELINES else None
    fixed = {
        "settings": [learner.setting, *learner.also],
        "min_steps": learner.min_steps,
        "layers": learner.layers,
    }
    return fixed | {"encoder": fasttext if baseline else find(learner.encoder), "baseline": baseline}


def tune(run: Callable[..., Record], name: str, settings: list[Setting], **fixed: Any) -> Record:
    """`learn_task` with the setting that is best on dev. `run` is a study's, and repeats no finished job."""

    def on_dev(number: int) -> float:
        trial = run(f"trial/{name}/{number + 1}", learn_task, setting=settings[number], **fixed)
        return trial.results["chosen"]["dev_score"]

    best = max(range(len(settings)), key=on_dev) if settings[1:] else 0
    return run(f"score/{name}", learn_task, setting=settings[best], **fixed)


def learn_task(
    job: Job,
    sentences: Artifact,
    task: str,
    encoder: Artifact,
    setting: Setting,
    min_steps: int = 0,
    layers: int | None = None,
    baseline: str | None = None,
) -> dict[str, Any]:
    """Scores the state that is best on dev, once, on test. A baseline's `encoder` is its fastText vectors."""
    table, seed = labelled.load(sentences), job.run.seed
    classes = sorted(set(chain(*table.tags[table.split == "train"])) - {""})
    body, pieces, ends, window = _body(encoder, sorted(set(chain(*table.words))), layers, baseline, seed)
    model = word_models.WordModel(body, len(classes), task == "parsing")
    weights = sum(each.numel() for each in model.parameters())
    train, dev, test = (
        Examples(table[table.split == name], task, classes, pieces, ends, window) for name in labelled.SPLITS
    )
    per_epoch, rows_at = batches.schedule(train.lengths, setting.batch_size, seed)
    epochs = max(setting.epochs, math.ceil(min_steps / per_epoch))
    stops = {per_epoch * math.ceil(epochs * share) for share in np.linspace(0.6, 1, _EVALUATIONS)}

    def batch_at(step: int) -> shortcuts.Batch:
        return train.batch(rows_at(step))

    def evaluate(step: int) -> dict[str, float]:
        score = measures.measure(task, dev.table, *dev.predict(model))[0]["score"]
        return {"epoch": step // per_epoch, "dev_score": score}

    used = torch.tensor(sorted({*ends, *chain(*pieces.values())}))
    with nullcontext() if baseline else shortcuts.only_embeddings_of(body, used):
        best = partial(max, key=lambda point: point["dev_score"])
        results = loop.train_to_best(job, model, setting, batch_at, stops, evaluate, best)
        tags, heads = test.predict(model)
    (job.out / "test_predictions.json").write_bytes(storage.to_json({"tags": tags, "heads": heads}))
    depth = {} if baseline else {"layers": body.config.num_hidden_layers}
    return results | depth | {"weights": weights, "test": measures.measure(task, test.table, tags, heads)}
